package countersign

# GCP roles, database grants and security groups. AWS's policies are in iam.rego.

# The risks that are refused, and the way out of each. A high risk that is taken
# off this list, or waived, needs two approvals instead.
denied_access := {
	"gcp.basic_role": "Choose a predefined role for the service that you use, such as roles/pubsub.subscriber.",
	"gcp.escalation": "Choose a narrower role, or grant it on one service account.",
	"gcp.public": "Name the service account or group that needs access.",
	"gcp.authoritative_policy": "Use an IAMPolicyMember, which adds one grant and leaves the others alone.",
	"sql.superuser": "Grant only the privileges that you need, on your own database.",
	"sql.escalation": "Request each user that you need here instead.",
	"sql.public": "Name the user that needs access.",
	"network.open_admin_port": "Allow only a private range or another security group.",
	"network.malformed": "Write an address and a length, such as 10.0.0.0/16.",
}

waivable_access := {"gcp.escalation", "gcp.public", "sql.escalation", "network.open_admin_port"}

access_risks contains risk if {
	some risk in input.access.risks
	not startswith(risk.rule, "iam.")
	input.action != "delete"
}

deny contains {
	"rule": risk.rule,
	"message": risk.message,
	"fix": denied_access[risk.rule],
	"waivable": risk.rule in waivable_access,
} if some risk in access_risks

warn contains {
	"rule": risk.rule,
	"message": risk.message,
	"fix": "Narrow it if you can. Otherwise say in the reason why you need it.",
} if {
	some risk in access_risks
	not denied_access[risk.rule]
}

approvals contains {"group": "secops", "count": 2, "reason": risk.message} if {
	some risk in access_risks
	risk.severity == "high"
}

warn contains {
	"rule": "access.too_much",
	"message": "The change touches more permissions than can be listed, so the summary shows only the most powerful.",
	"fix": "Narrow the wildcards, or split the request.",
} if input.access.truncated

# A rule that approves by what is added has not seen it all.
approvals contains {"group": "secops", "reason": "The summary of access is incomplete."} if input.access.truncated
