# The database's name. Its login is NAME_user, and its Secret NAME-user-postgres with hyphens for underscores.
name: ""
team: ""
# Nothing is made unless the release's global.environment is this one.
environment: ""
# The release's, if empty.
namespace: ""
# provider-sql's ClusterProviderConfig for the server.
providerConfig: ""
connectionLimit: 20
# Only false lets removing the objects drop the database. It may be a template that gives true or false.
keepData: true

global: {}
