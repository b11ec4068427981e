package template_test

request := {"variables": {"dns_zone": "example.com"}, "inputs": {"name": "shop"}}

rules(findings) := {finding.rule | some finding in findings}

verdict(changes) := result if result := data.template with input as object.union(request, changes)

test_records_for_the_whole_zone_are_denied if {
	every host in ["example.com", "*", "*.example.com", "_acme-challenge", "_dmarc.example.com", "mail._domainkey"] {
		{finding.field | some finding in verdict({"inputs": {"host": host}}).deny} == {"host"}
	}
	{finding.field | some finding in verdict({"inputs": {"name": "example.com"}}).deny} == {"name"}
}

test_records_under_a_name_pass if {
	every host in ["shop", "*.shop", "_dmarc.shop", "shop.example.com"] {
		verdict({"inputs": {"host": host}}).deny == set()
	}
}

test_only_an_outside_target_warns if {
	rules(verdict({"inputs": {"target": "shop.notexample.com"}}).warn) == {"record.outside_target"}
	verdict({"inputs": {"target": "LB.example.com."}}).warn == set()
	verdict({}).warn == set()
}
