package template

warn contains {
	"rule": "role.no_permissions",
	"message": "This role can be assumed, but is not allowed to do anything.",
	"field": "statements",
	"fix": "Add a statement that allows something, or paste a policy.",
} if {
	input.action != "delete"
	count(input.iam.problems) == 0
	not allows_something
}

allows_something if {
	some document in input.iam.documents
	document.type == "inline"
	some statement in document.statements
	statement.effect == "Allow"
}

warn contains {
	"rule": "role.default_service_account",
	"message": "Every pod in the namespace that names no service account would get this role.",
	"field": "service_account",
	"fix": "Give the workload a service account of its own.",
} if {
	input.action != "delete"
	input.inputs.service_account == "default"
}
