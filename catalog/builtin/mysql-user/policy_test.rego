package template_test

request := {"environment": "prod", "inputs": {"database": "orders", "access": "read"}}

rules(findings) := {finding.rule | some finding in findings}

verdict(changes) := result if result := data.template with input as object.union(request, changes)

test_system_databases_are_denied if {
	every database in ["mysql", "performance_schema"] {
		rules(verdict({"inputs": {"database": database}}).deny) == {"mysql.system_database"}
	}
}

test_production_write_warns_and_needs_a_person if {
	result := verdict({"inputs": {"access": "write"}})
	rules(result.warn) == {"mysql.production_write"}
	{needed.group | some needed in result.approvals} == {"secops"}
}

test_other_requests_add_nothing if {
	every result in [verdict({}), verdict({"environment": "dev", "inputs": {"access": "write"}})] {
		(result.deny | result.warn) | result.approvals == set()
	}
}
