package template_test

answers := {"disk_gb": 100, "version": "16", "three_zones": true}

request := {"environment": "prod", "inputs": answers, "previous_inputs": answers}

rules(findings) := {finding.rule | some finding in findings}

verdict(changes) := result if result := data.template with input as object.union(request, changes)

test_growing_and_upgrading_add_nothing if {
	result := verdict({"inputs": {"disk_gb": 200, "version": "17", "cluster_id": "a"}})
	result.deny | result.warn == set()
}

test_disks_cannot_shrink if rules(verdict({"inputs": {"disk_gb": 99}}).deny) == {"cluster.smaller_disk"}

test_versions_go_up_by_one if {
	every before in ["17", "14"] {
		rules(verdict({"previous_inputs": {"version": before}}).deny) == {"cluster.version_step"}
	}
}

test_an_id_stays if {
	rules(verdict({"inputs": {"cluster_id": "b"}, "previous_inputs": {"cluster_id": "a"}}).deny) == {"cluster.other_id"}
}

test_one_zone_warns_in_production if {
	rules(verdict({"inputs": {"three_zones": false}}).warn) == {"cluster.single_zone"}
	verdict({"inputs": {"three_zones": false}, "environment": "dev"}).warn == set()
}
