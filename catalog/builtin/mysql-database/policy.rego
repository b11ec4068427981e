package template

system_databases := {"mysql", "sys", "information_schema", "performance_schema"}

deny contains {
	"rule": "mysql.system_database",
	"message": sprintf("%s is one of the server's own databases.", [input.inputs.name]),
	"field": "name",
	"fix": "Name the database after your application.",
} if input.inputs.name in system_databases
