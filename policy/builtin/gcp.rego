package countersign

deny contains {
	"rule": "gcp.authoritative_policy",
	"message": sprintf("%s replaces the whole IAM policy of a %s, which removes everyone else's access to it.", [manifest.path, lower(scope)]),
	"fix": "Use an IAMPolicyMember, which adds one grant and leaves the others alone.",
} if {
	some manifest in input.after
	manifest.body.kind == "IAMPolicy"
	startswith(manifest.body.apiVersion, "iam.cnrm.cloud.google.com/")
	scope := manifest.body.spec.resourceRef.kind
	scope in {"Project", "Folder", "Organization"}
	input.action != "delete"
}
