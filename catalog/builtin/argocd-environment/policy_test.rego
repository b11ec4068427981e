package template_test

request := {"previous_team": "", "inputs": {"image_tag": "1.4.0", "cpus": 8}, "previous_inputs": {"cpus": 2}}

rules(findings) := {finding.rule | some finding in findings}

verdict(changes) := result if result := data.template with input as object.union(request, changes)

test_growing_adds_nothing if verdict({}).deny | verdict({}).warn == set()

test_transfer_is_denied if rules(verdict({"previous_team": "search"}).deny) == {"environment.transfer"}

test_smaller_quota_warns if rules(verdict({"previous_inputs": {"cpus": 32}}).warn) == {"environment.smaller_quota"}

test_moving_tag_warns if rules(verdict({"inputs": {"image_tag": "latest"}}).warn) == {"image.moving_tag"}
