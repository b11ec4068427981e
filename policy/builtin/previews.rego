package countersign

# A pull request's preview cannot wait for a person, so CI may make, update and
# remove a small, short-lived one by itself.
auto_approve contains "small-previews" if {
	input.template == "preview-environment"
	input.action in {"create", "update", "delete"}
	limits := data.settings.automatic_previews
	input.environment in limits.environments
	not input.environment in data.settings.production_environments

	# Before and after the change, so that what needed a person to make needs one to alter.
	sizes := {answers.size | some answers in [input.inputs, input.previous_inputs]}
	count(sizes) > 0
	every size in sizes { size in limits.sizes }

	# Any number is less than any string.
	is_number(limits.max_hours)
	input.lifetime.seconds <= limits.max_hours * 3600
}
