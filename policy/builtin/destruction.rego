package countersign

# Asking for a person also rules out an automatic approval.
approvals contains {
	"group": "secops",
	"count": approvals_to_destroy,
	"reason": sprintf("The change destroys data in %s: %s.", [input.environment, concat(", ", input.destroys)]),
} if count(input.destroys) > 0

approvals_to_destroy := 2 if input.environment in data.settings.production_environments

else := 1

approvals contains {
	"group": "secops",
	"additional": true,
	"reason": sprintf("The plan destroys %d of the resources that it manages, which takes one more approval.", [input.plan.destroy]),
} if input.plan.destroy > 0
