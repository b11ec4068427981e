package template_test

request := {"previous_team": "", "inputs": {"name": "orders"}}

rules(findings) := {finding.rule | some finding in findings}

verdict(changes) := result if result := data.template with input as object.union(request, changes)

test_ordinary_database_needs_a_person if {
	verdict({}).deny == set()
	{needed.group | some needed in verdict({}).approvals} == {"secops"}
}

test_system_databases_are_denied if rules(verdict({"inputs": {"name": "template1"}}).deny) == {"postgres.system_database"}

test_transfer_is_denied if rules(verdict({"previous_team": "search"}).deny) == {"chart.transfer"}
