package template_test

request := {"action": "create", "environment": "prod", "inputs": {"versioning": true}, "previous_inputs": {}}

rules(findings) := {finding.rule | some finding in findings}

verdict(changes) := result if result := data.template with input as object.union(request, changes)

test_production_bucket_without_versions_warns if {
	rules(verdict({"inputs": {"versioning": false}}).warn) == {"bucket.no_versions"}
	rules(verdict({"inputs": {"versioning": false}, "environment": "dev"}).warn) == set()
}

test_earlier_expiry_is_approved_like_destroying if {
	every changes in [
		{"action": "update", "inputs": {"expire_days": 7}},
		{"action": "update", "inputs": {"old_version_days": 7}, "previous_inputs": {"old_version_days": 8}},
		{"action": "import", "inputs": {"expire_days": 7}},
	] {
		rules(verdict(changes).warn) == {"bucket.earlier_expiry"}
		{needed.count | some needed in verdict(changes).approvals} == {2}
		{needed.count | some needed in verdict(object.union(changes, {"environment": "dev"})).approvals} == {1}
	}
}

test_expiry_that_loses_nothing_adds_nothing if {
	every changes in [
		{"inputs": {"expire_days": 7}},
		{"action": "update", "inputs": {"expire_days": 7}, "previous_inputs": {"expire_days": 7}},
		{"action": "update", "previous_inputs": {"expire_days": 7}},
	] {
		verdict(changes).warn | verdict(changes).approvals == set()
	}
}
