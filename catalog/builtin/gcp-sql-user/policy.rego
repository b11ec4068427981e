package template

default production_environments := ["prod"]

production_environments := data.settings.production_environments

approvals contains {
	"group": "secops",
	"count": 2,
	"reason": sprintf("A change to IAM in %s needs two approvals.", [input.environment]),
} if input.environment in production_environments
