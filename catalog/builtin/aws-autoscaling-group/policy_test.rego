package template_test

request := {"environment": "prod", "inputs": {"min_size": 2, "max_size": 2, "instance_type": "t3.small"}, "previous_inputs": {}}

rules(findings) := {finding.rule | some finding in findings}

verdict(changes) := result if result := data.template with input as object.union(request, changes)

test_ordinary_group_adds_nothing if verdict({}).deny | verdict({}).warn == set()

test_backward_sizes_are_denied if rules(verdict({"inputs": {"max_size": 1}}).deny) == {"fleet.sizes"}

test_one_instance_warns_in_production if {
	rules(verdict({"inputs": {"min_size": 1}}).warn) == {"fleet.single_instance"}
	verdict({"inputs": {"min_size": 1}, "environment": "dev"}).warn == set()
}

test_another_type_warns if {
	rules(verdict({"previous_inputs": {"instance_type": "t3.large"}}).warn) == {"fleet.replaces_instances"}
}
