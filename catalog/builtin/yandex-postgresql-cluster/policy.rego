package template

default production_environments := ["prod"]

production_environments := data.settings.production_environments

deny contains {
	"rule": "cluster.smaller_disk",
	"message": "A cluster's disks cannot be made smaller here.",
	"field": "disk_gb",
	"fix": sprintf("Ask for %d GB or more.", [input.previous_inputs.disk_gb]),
} if input.inputs.disk_gb < input.previous_inputs.disk_gb

deny contains {
	"rule": "cluster.version_step",
	"message": "A cluster can only move up, one version at a time.",
	"field": "version",
	"fix": "Keep the version, or choose the next one.",
} if {
	step := to_number(input.inputs.version) - to_number(input.previous_inputs.version)
	not within_one(step)
}

within_one(step) if {
	step >= 0
	step <= 1
}

# Not x-immutable, since a cluster that the portal made is given its ID when it changes hands.
deny contains {
	"rule": "cluster.other_id",
	"message": "Another ID would point this resource at something else.",
	"field": field,
	"fix": "Keep the ID, and import the other one separately.",
} if {
	some field, id in input.previous_inputs
	endswith(field, "_id")
	input.inputs[field] != id
}

warn contains {
	"rule": "cluster.single_zone",
	"message": "With one host, the cluster is down during maintenance and whenever its zone is.",
	"field": "three_zones",
	"fix": "Put hosts in three zones.",
} if {
	input.environment in production_environments
	input.inputs.three_zones == false
}
