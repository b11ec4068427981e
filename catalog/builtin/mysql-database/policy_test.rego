package template_test

denied(answers) := {finding.field | some finding in found} if {
	found := data.template.deny with input as {"inputs": answers}
}

test_system_databases_are_denied if {
	every name in ["mysql", "sys", "performance_schema"] { denied({"name": name}) == {"name"} }
}

test_other_names_and_deletes_pass if {
	denied({"name": "systems"}) == set()
	denied({}) == set()
}
