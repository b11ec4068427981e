package countersign_test

base := {
	"action": "create",
	"authors": [{"id": "dev1", "email": "", "teams": ["payments"]}],
	"team": "payments",
	"teams": ["payments", "payments-eu", "search"],
	"environment": "dev",
	"name": "orders",
	"inputs": {},
	"after": [],
	"inventory": {"total": 0},
	"credentials": [],
	"iam": {"involved": false, "problems": [], "risks": []},
}

verdict(changes) := result if result := data.countersign with input as object.union(base, changes)

denied(changes) := {[finding.rule, object.get(finding, "field", "")] | some finding in verdict(changes).deny}

warned(changes) := {finding.rule | some finding in verdict(changes).warn}

seats(changes) := max({needed.count | some needed in verdict(changes).approvals; needed.group == "secops"})

place := {"type": "inline", "name": "statements", "statement": 0, "element": "actions", "message": "Risky.", "account": ""}

risky(code, severity, where) := {"iam": {"risks": [object.union_n([place, {"code": code, "severity": severity}, where])]}}

test_plain_request_needs_one_approval_and_nothing_else if {
	denied({}) == set()
	warned({}) == set()
	seats({}) == 1
	verdict({}).auto_approve == set()
}

test_every_author_belongs_to_the_team if {
	outsider := {"id": "dev2", "email": "", "teams": ["search"]}
	denied({"authors": [base.authors[0], outsider]}) == {["team.membership", "team"]}
	denied({"authors": []}) == {["team.membership", "team"]}
}

test_quota_stops_only_creates if {
	denied({"inventory": {"total": 499}}) == set()
	denied({"inventory": {"total": 500}}) == {["quota.exceeded", ""]}
	denied({"inventory": {"total": 900}, "action": "update"}) == set()
	denied({"inventory": {"total": 900}, "action": "delete"}) == set()
}

test_a_team_can_have_its_own_quota if {
	denied({"inventory": {"total": 500}}) == set() with data.settings.team_quotas as {"payments": 800}
}

test_setting_of_the_wrong_type_denies if {
	invalid := {["settings.invalid", ""]}
	denied({}) == invalid with data.settings.quota as "500"
	denied({}) == invalid with data.settings.team_quotas as {"payments": "800"}
	denied({}) == invalid with data.settings.production_environments as "prod"
	denied({}) == invalid with data.settings.trusted_accounts as ["111122223333", 444455556666]
}

test_ordinary_names_pass if {
	every name in ["orders", "example-orders", "q1", "orders_reader", "searchable", "payments-eu-orders"] {
		denied({"name": name}) == set()
		warned({"name": name}) == set()
	}
}

test_badly_formed_names_are_denied if {
	every name in ["", "Orders", "my orders", "-orders", "orders-", "../orders", "orders\n"] {
		denied({"name": name}) == {["naming.format", "name"]}
	}
}

test_reserved_names_are_denied if {
	every name in ["aws", "aws-orders", "admin", "admin_orders", "pg_orders", "root"] {
		denied({"name": name}) == {["naming.reserved", "name"]}
	}
}

test_existing_names_are_left_alone if denied({"name": "AWS", "action": "update"}) == set()

test_name_of_another_team_only_warns if {
	denied({"name": "search-index"}) == set()
	warned({"name": "search-index"}) == {"naming.other_team"}
}

pasted := [{"field": "description", "kind": "private key"}, {"field": "reason", "kind": "private key"}]

test_credentials_are_denied_beside_their_field if {
	denied({"credentials": pasted}) == {["credentials.pasted", "description"], ["credentials.pasted", "reason"]}
}

test_a_delete_is_judged_only_by_its_reason if {
	old := object.union(risky("escalation", "critical", {}), {"action": "delete", "name": "AWS", "credentials": pasted})
	denied(old) == {["credentials.pasted", "reason"]}
}

test_flux_variables_need_substitution_off if {
	body := {"spec": {"prefix": "data/${TEAM}*"}}
	denied({"after": [{"path": "a.yaml", "body": body}], "inputs": body.spec}) == {["flux.substitution", "prefix"]}
	off := {"metadata": {"annotations": {"kustomize.toolkit.fluxcd.io/substitute": "disabled"}}}
	denied({"after": [{"path": "a.yaml", "body": object.union(body, off)}]}) == set()
}

test_iam_findings_point_at_their_answer if {
	answers := {"inputs": {"statements": [{}], "policy_json": "{}", "trusted_account": "444455556666"}}
	every field, where in {
		"statements[0].actions": {},
		"statements[0].resources": {"element": "resources"},
		"statements": {"statement": -1},
		"policy_json": {"name": "pasted"},
		"trusted_account": {"type": "trust", "name": ""},
		"": {"name": "other"},
	} {
		denied(object.union(answers, risky("escalation", "critical", where))) == {["iam.escalation", field]}
	}
}

test_malformed_iam_is_denied if {
	denied({"iam": {"problems": [object.union(place, {"fix": "Mend it."})]}}) == {["iam.malformed", ""]}
}

test_iam_in_production_needs_two if {
	seats({"environment": "prod"}) == 1
	seats({"iam": {"involved": true}}) == 1
	seats({"environment": "prod", "iam": {"involved": true}}) == 2
	seats({"environment": "prod", "iam": {"involved": true}, "action": "delete"}) == 2
}

test_risks_that_are_not_denied_warn_and_serious_ones_need_two if {
	warned(risky("pass_role", "high", {})) == {"iam.pass_role"}
	seats(risky("pass_role", "high", {})) == 2
	seats(risky("unlisted", "critical", {})) == 2
	seats(risky("any_audience", "medium", {})) == 1
}

test_trusted_account_needs_no_second_approval if {
	request := risky("foreign_account", "high", {"account": "444455556666"})
	seats(request) == 2
	seats(request) == 1 with data.settings.trusted_accounts as ["444455556666"]
}
