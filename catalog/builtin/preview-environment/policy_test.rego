package template_test

request := {"action": "create", "environment": "dev", "previous_team": "", "inputs": {"image_tag": "3f2c9ab", "queue": false}, "previous_inputs": {}}

rules(findings) := {finding.rule | some finding in findings}

verdict(changes) := result if result := data.template with input as object.union(request, changes)

test_ordinary_preview_adds_nothing if verdict({}).deny | verdict({}).warn == set()

test_production_is_denied_but_can_be_cleaned if {
	rules(verdict({"environment": "prod"}).deny) == {"preview.production"}
	verdict({"environment": "prod", "action": "delete"}).deny == set()
}

test_transfer_is_denied if rules(verdict({"previous_team": "search"}).deny) == {"preview.transfer"}

test_turning_a_part_off_warns if {
	{finding.field | some finding in verdict({"previous_inputs": {"queue": true}}).warn} == {"queue"}
}

test_moving_tag_warns if rules(verdict({"inputs": {"image_tag": "latest"}}).warn) == {"image.moving_tag"}

test_the_buckets_name_must_fit if {
	long := {"action": "create", "team": "payments", "inputs": {"name": "a-name-of-thirty-two-characters0", "bucket": true}}
	denied := data.template.deny with input as long
	{finding.rule | some finding in denied} == {"preview.bucket_name"}
	count(data.template.deny) == 0 with input as object.union(long, {"team": "search"})
}
