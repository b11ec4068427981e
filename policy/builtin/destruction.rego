package countersign

# Asking for a person also rules out an automatic approval.
approvals contains {
	"group": "secops",
	"count": approvals_to_destroy,
	"reason": sprintf("The change destroys data in %s: %s.", [input.environment, concat(", ", input.destroys)]),
} if {
	count(input.destroys) > 0
	not throwaway
}

# Nobody is asked when the time comes, so they are asked now.
approvals contains {
	"group": "secops",
	"count": approvals_to_destroy,
	"reason": sprintf("Its data in %s is destroyed when its lifetime ends.", [input.environment]),
} if {
	input.lifetime.on_expiry == "destroy"
	input.action != "delete"
	not throwaway
}

throwaway if "small-previews" in auto_approve

approvals_to_destroy := 2 if input.environment in data.settings.production_environments

else := 1

approvals contains {
	"group": "secops",
	"additional": true,
	"reason": sprintf("The plan destroys %d of the resources that it manages, which takes one more approval.", [input.plan.destroy]),
} if input.plan.destroy > 0
