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
