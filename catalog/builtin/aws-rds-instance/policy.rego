package template

default production_environments := ["prod"]

production_environments := data.settings.production_environments

deny contains {
	"rule": "rds.smaller_storage",
	"message": "RDS cannot shrink a server's storage.",
	"field": "storage_gib",
	"fix": sprintf("Ask for %d GiB or more.", [input.previous_inputs.storage_gib]),
} if input.inputs.storage_gib < input.previous_inputs.storage_gib

deny contains {
	"rule": "rds.older_version",
	"message": "RDS cannot take a server back to an older version.",
	"field": field,
	"fix": "Keep the version, or request a new server and copy the data.",
} if {
	some field in version_fields
	to_number(input.inputs[field]) < to_number(input.previous_inputs[field])
}

warn contains {
	"rule": "rds.upgrade",
	"message": "The server is down while it is upgraded, and cannot go back.",
	"field": field,
	"fix": "Try the new version in another environment first.",
} if {
	some field in version_fields
	to_number(input.inputs[field]) > to_number(input.previous_inputs[field])
}

version_fields := {"postgres_version", "mysql_version"}

warn contains {
	"rule": "rds.single_zone",
	"message": "Without a standby, the server is down during maintenance and whenever its zone is.",
	"field": "multi_az",
	"fix": "Add a standby in a second zone.",
} if {
	input.environment in production_environments
	input.inputs.multi_az == false
}
