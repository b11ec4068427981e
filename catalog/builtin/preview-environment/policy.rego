package template

default production_environments := ["prod"]

production_environments := data.settings.production_environments

# The operator's policy says how long a preview may live, and which are approved automatically.

deny contains {
	"rule": "preview.production",
	"message": "A preview runs code that nobody has reviewed, and its data is destroyed without asking.",
	"field": "environment",
	"fix": "Choose an environment that is not production.",
} if {
	input.action != "delete"
	input.environment in production_environments
}

deny contains {
	"rule": "preview.transfer",
	"message": "Passing a preview to another team would destroy its data.",
	"field": "team",
	"fix": "Let that team request a preview of its own.",
} if input.previous_team != ""

warn contains {
	"rule": "preview.part_destroyed",
	"message": sprintf("The preview's %s is destroyed, with its data.", [part]),
	"field": part,
	"fix": "Leave it on if you still need it.",
} if {
	some part in ["bucket", "queue", "database"]
	input.previous_inputs[part]
	input.inputs[part] == false
}

warn contains {
	"rule": "image.moving_tag",
	"message": "A tag that moves does not say which build runs, and a new build under it is not rolled out.",
	"field": "image_tag",
	"fix": "Use the commit's SHA, or a version.",
} if input.inputs.image_tag in {"latest", "main", "master"}

# S3 allows 63 characters. The prefix, the account and the hyphens take 23.
room_for_name := (40 - count(input.team)) - count(format_int(count(input.team), 10))

deny contains {
	"rule": "preview.bucket_name",
	"message": "The bucket's name, which holds the team's and the preview's, would be longer than S3 allows.",
	"field": "name",
	"fix": sprintf("Use a name of at most %d characters, or turn the bucket off.", [max([room_for_name, 0])]),
} if {
	input.action != "delete"
	input.inputs.bucket
	count(input.inputs.name) > room_for_name
}
