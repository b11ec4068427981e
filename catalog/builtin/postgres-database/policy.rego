package template

system_databases := {"postgres", "template0", "template1", "rdsadmin"}

deny contains {
	"rule": "postgres.system_database",
	"message": sprintf("%s is one of the server's own databases.", [input.inputs.name]),
	"field": "name",
	"fix": "Name the database after your application.",
} if input.inputs.name in system_databases
