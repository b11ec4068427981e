package template

# What a rule opens is judged by the operator's policy. These catch what AWS would refuse or alter.

deny contains {
	"rule": "group.port_range",
	"message": "The range of ports ends before it starts.",
	"field": sprintf("%s[%d].last_port", [direction, i]),
	"fix": "Give the lower port first.",
} if {
	some direction in directions
	some i, rule in input.inputs[direction]
	rule.last_port < rule.port
}

deny contains {
	"rule": "group.address_range",
	"message": sprintf("AWS would widen %s to %s.", [rule.cidr, whole]),
	"field": sprintf("%s[%d].cidr", [direction, i]),
	"fix": sprintf("Write %s, or end in /32 for one address.", [whole]),
} if {
	some direction in directions
	some i, rule in input.inputs[direction]
	some whole in net.cidr_merge([rule.cidr])
	whole != rule.cidr
}

directions := {"inbound", "outbound"}
