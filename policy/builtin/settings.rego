package countersign

# Rego compares values of different types without complaint, so a setting of
# the wrong type would switch its rule off.
deny contains {
	"rule": "settings.invalid",
	"message": sprintf("The policy setting %s is not valid.", [name]),
	"fix": sprintf("Ask the platform team to make it %s, in data.yaml.", [wanted]),
} if some [name, wanted] in invalid_settings

invalid_settings contains ["quota", "a number"] if not is_number(data.settings.quota)

invalid_settings contains ["team_quotas", "a map from teams to numbers"] if not numbers_by_name(data.settings.team_quotas)

invalid_settings contains [name, "a list of strings"] if {
	some name in ["production_environments", "trusted_accounts", "reserved_names", "reserved_prefixes"]
	not list_of_strings(object.get(data.settings, name, null))
}

invalid_settings contains ["max_ttl", "a map from templates to environments to durations such as 4h or 7d"] if {
	data.settings.max_ttl != {}
	not durations_by_place(data.settings.max_ttl)
}

invalid_settings contains ["require_ttl", "a map from templates to environments to true or false"] if {
	data.settings.require_ttl != {}
	not booleans_by_place(data.settings.require_ttl)
}

durations_by_place(table) if {
	values := by_place(table)
	every value in values { regex.match(`^"[1-9][0-9]*[smhd]"$`, json.marshal(value)) }
}

booleans_by_place(table) if {
	values := by_place(table)
	every value in values { is_boolean(value) }
}

by_place(table) := [value | some row in table; some value in row] if {
	is_object(table)
	every row in table { is_object(row) }
}

numbers_by_name(value) if {
	is_object(value)
	every item in value { is_number(item) }
}

# Values sort by type first, so the least and the greatest speak for all.
list_of_strings(value) if value == []

list_of_strings(value) if {
	is_array(value)
	is_string(min(value))
	is_string(max(value))
}
