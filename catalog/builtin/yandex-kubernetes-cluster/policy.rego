package template

default production_environments := ["prod"]

production_environments := data.settings.production_environments

deny contains {
	"rule": "cluster.version_step",
	"message": "A cluster can only move up, one minor version at a time.",
	"field": "version",
	"fix": sprintf("Keep the version, or choose 1.%d.", [before + 1]),
} if {
	before := minor(input.previous_inputs.version)
	after := minor(input.inputs.version)
	not after in {before, before + 1}
}

minor(version) := to_number(split(version, ".")[1])

deny contains {
	"rule": "cluster.ranges_overlap",
	"message": "Pods and services cannot share addresses.",
	"field": "service_range",
	"fix": "Choose two separate ranges.",
} if net.cidr_intersects(input.inputs.pod_range, input.inputs.service_range)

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
	"message": "In one zone, the cluster is down whenever that zone is. This cannot change later.",
	"field": "three_zones",
	"fix": "Choose three zones.",
} if {
	input.environment in production_environments
	input.inputs.three_zones == false
}
