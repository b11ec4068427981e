package template

system_databases := {"postgres", "template0", "template1", "rdsadmin"}

deny contains {
	"rule": "postgres.system_database",
	"message": sprintf("%s is one of the server's own databases.", [input.inputs.name]),
	"field": "name",
	"fix": "Name the database after your application.",
} if input.inputs.name in system_databases

deny contains {
	"rule": "chart.transfer",
	"message": "The database is part of this team's chart.",
	"field": "team",
	"fix": "Ask the platform team to move it.",
} if input.previous_team != ""

# Keeps a person in the loop whatever else the operator approves automatically.
approvals contains {"group": "secops", "reason": "The chart makes the login and its grants, so policy cannot see them."}
