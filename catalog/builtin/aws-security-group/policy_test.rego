package template_test

denied(answers) := {[finding.rule, finding.field] | some finding in found} if {
	found := data.template.deny with input as {"inputs": answers}
}

test_ordinary_rules_pass if {
	denied({}) == set()
	denied({
		"inbound": [{"port": 80, "last_port": 80, "cidr": "10.0.0.0/8"}, {"port": 5432, "group": "orders"}],
		"outbound": [{"port": 443, "cidr": "0.0.0.0/0"}, {"port": 53, "cidr": "10.0.0.2/32"}],
	}) == set()
}

test_backward_range_is_denied if {
	denied({"outbound": [{"port": 1}, {"port": 90, "last_port": 80}]}) == {["group.port_range", "outbound[1].last_port"]}
}

test_address_inside_its_range_is_denied if {
	denied({"inbound": [{"port": 22, "cidr": "10.0.1.5/8"}]}) == {["group.address_range", "inbound[0].cidr"]}
}
