package template_test

test_writing_to_the_whole_bucket_warns if {
	every inputs in [{"access": "write"}, {"access": "write", "prefixes": ["reports/*", "**"]}] {
		count(data.template.warn) == 1 with input as {"action": "create", "inputs": inputs}
	}
}

test_narrower_access_does_not if {
	every inputs in [{"access": "read"}, {"access": "write", "prefixes": ["reports/*"]}] {
		count(data.template.warn) == 0 with input as {"action": "create", "inputs": inputs}
	}
}
