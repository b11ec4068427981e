package template_test

seats(environment) := {needed.count | some needed in found} if {
	found := data.template.approvals with input as {"environment": environment}
}

test_only_production_needs_two if {
	seats("prod") == {2}
	seats("dev") == set()
}

test_the_operator_says_what_is_production if {
	seats("live") == {2} with data.settings.production_environments as ["live"]
}
