package template

warn contains {
	"rule": "topic.shorter_retention",
	"message": sprintf("Messages older than %d days can no longer be replayed from this topic.", [input.inputs.retention_days]),
	"field": "retention_days",
	"fix": "Let subscribers catch up before this merges.",
} if input.inputs.retention_days < input.previous_inputs.retention_days
