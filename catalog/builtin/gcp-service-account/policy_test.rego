package template_test

request := {"action": "create", "environment": "dev", "inputs": {"service_account": "orders"}}

rules(findings) := {finding.rule | some finding in findings}

verdict(changes) := result if result := data.template with input as object.union(request, changes)

test_ordinary_account_adds_nothing if verdict({}).warn | verdict({}).approvals == set()

test_production_needs_two if {
	{needed.count | some needed in verdict({"environment": "prod"}).approvals} == {2}
}

test_default_service_account_warns if {
	rules(verdict({"inputs": {"service_account": "default"}}).warn) == {"account.default_service_account"}
}
