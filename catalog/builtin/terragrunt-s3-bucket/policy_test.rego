package template_test

rules(request) := found if {
	found := {finding.rule | some finding in data.template.warn} with input as request
}

test_production_bucket_without_versioning_warns if {
	rules({"action": "create", "environment": "prod", "inputs": {"versioning": false}}) == {"bucket.no_versioning"}
	rules({"action": "create", "environment": "dev", "inputs": {"versioning": false}}) == set()
}

test_expiring_objects_that_exist_needs_a_person if {
	every request in [
		{"action": "update", "inputs": {"expire_days": 7}, "previous_inputs": {"expire_days": 30}},
		{"action": "update", "inputs": {"expire_days": 7}, "previous_inputs": {}},
		{"action": "import", "inputs": {"expire_days": 7}},
	] {
		rules(request) == {"bucket.expires_sooner"}
		count(data.template.approvals) == 1 with input as request
	}
}

test_in_production_it_needs_two if {
	request := {"action": "import", "environment": "prod", "inputs": {"expire_days": 7}}
	{needed.count | some needed in data.template.approvals} == {2} with input as request
}

test_keeping_objects_longer_does_not if {
	every request in [
		{"action": "create", "inputs": {"expire_days": 7}},
		{"action": "update", "inputs": {"expire_days": 30}, "previous_inputs": {"expire_days": 7}},
		{"action": "update", "inputs": {}, "previous_inputs": {"expire_days": 7}},
	] {
		rules(request) == set()
	}
}
