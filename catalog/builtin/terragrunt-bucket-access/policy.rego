package template

warn contains {
	"rule": "bucket_access.whole_bucket",
	"message": "It can overwrite and delete every object in the bucket.",
	"field": "prefixes",
	"fix": "Name the prefixes that it needs.",
} if {
	input.action != "delete"
	input.inputs.access == "write"
	some prefix in object.get(input.inputs, "prefixes", ["*"])
	trim(prefix, "*") == ""
}
