package countersign

# The shipped approvals, except that the team reviews the ledger's resources before SecOps do.

for_the_ledger if startswith(input.name, "ledger-")

approvals contains {"group": "secops", "reason": "Every change needs an approval from SecOps."} if not for_the_ledger

approvals contains {"group": concat("", ["team:", input.team]), "reason": "The team reviews the ledger first."} if for_the_ledger

approvals contains {"group": "secops", "stage": 2, "reason": "Every change needs an approval from SecOps."} if for_the_ledger

auto_approve contains "never" if false
