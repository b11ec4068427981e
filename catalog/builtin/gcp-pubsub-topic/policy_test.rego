package template_test

request := {"inputs": {"retention_days": 7}, "previous_inputs": {}}

rules(findings) := {finding.rule | some finding in findings}

verdict(changes) := result if result := data.template with input as object.union(request, changes)

test_shorter_retention_warns if {
	rules(verdict({"previous_inputs": {"retention_days": 8}}).warn) == {"topic.shorter_retention"}
}

test_new_topic_and_longer_retention_do_not_warn if {
	verdict({}).warn == set()
	verdict({"previous_inputs": {"retention_days": 6}}).warn == set()
}
