package template_test

answers := {"version": "1.33", "three_zones": true, "pod_range": "10.112.0.0/16", "service_range": "10.96.0.0/16"}

request := {"environment": "prod", "inputs": answers, "previous_inputs": answers}

rules(findings) := {finding.rule | some finding in findings}

verdict(changes) := result if result := data.template with input as object.union(request, changes)

test_the_next_version_adds_nothing if {
	result := verdict({"inputs": {"version": "1.34"}})
	result.deny | result.warn == set()
}

test_versions_go_up_by_one if {
	every version in ["1.32", "1.35"] {
		rules(verdict({"inputs": {"version": version}}).deny) == {"cluster.version_step"}
	}
}

test_ranges_stay_apart if rules(verdict({"inputs": {"service_range": "10.0.0.0/8"}}).deny) == {"cluster.ranges_overlap"}

test_an_id_stays if {
	rules(verdict({"inputs": {"node_group_id": "b"}, "previous_inputs": {"node_group_id": "a"}}).deny) == {"cluster.other_id"}
}

test_one_zone_warns_in_production if {
	rules(verdict({"inputs": {"three_zones": false}}).warn) == {"cluster.single_zone"}
	verdict({"inputs": {"three_zones": false}, "environment": "dev"}).warn == set()
}
