package template_test

role(action, account, effects) := {
	"action": action,
	"inputs": {"service_account": account},
	"iam": {"problems": [], "documents": [
		{"type": "trust", "statements": [{"effect": "Allow"}]},
		{"type": "inline", "statements": [{"effect": effect} | some effect in effects]},
	]},
}

warnings(request) := {finding.rule | some finding in found} if found := data.template.warn with input as request

test_role_that_allows_nothing_warns if {
	warnings(role("create", "orders", [])) == {"role.no_permissions"}
	warnings(role("update", "orders", ["Deny"])) == {"role.no_permissions"}
}

test_default_service_account_warns if warnings(role("create", "default", ["Allow"])) == {"role.default_service_account"}

test_ordinary_role_does_not_warn if warnings(role("create", "orders", ["Deny", "Allow"])) == set()

test_deleting_does_not_warn if warnings(role("delete", "default", [])) == set()
