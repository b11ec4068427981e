package countersign

# Stated here, and not left to the engine's default, so that a rule which adds
# another group does not take SecOps off the request.
approvals contains {
	"group": "secops",
	"count": 1,
	"reason": "Every change needs an approval from SecOps.",
} if count(auto_approve) == 0

# Keeps the set defined without previews.rego, which has the one shipped rule that approves automatically.
auto_approve contains "never" if false
