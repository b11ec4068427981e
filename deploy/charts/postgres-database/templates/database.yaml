{{- $deployedTo := required "set global.environment to the environment that this release is in, such as dev" .Values.global.environment }}
{{- if eq (toString $deployedTo) (toString .Values.environment) }}
{{- $name := required "postgres-database needs name, the database's name" .Values.name | toString }}
{{- $object := replace "_" "-" $name }}
apiVersion: postgresql.sql.m.crossplane.io/v1alpha1
kind: Database
{{ include "postgres-database.head" (dict "root" $ "name" $object "external" $name) }}
  managementPolicies: {{ include "postgres-database.policies" $ }}
  forProvider:
    owner: {{ print $name ":owner" | quote }}
{{- /* The tables belong to a role that cannot log in, so that the login can go while they stay. */}}
{{- range list "owner" "read" "write" }}
---
apiVersion: postgresql.sql.m.crossplane.io/v1alpha1
kind: Role
{{ include "postgres-database.head" (dict "root" $ "name" (print $object "." .) "external" (print $name ":" .)) }}
  managementPolicies: {{ include "postgres-database.policies" $ }}
  forProvider:
    privileges:
      login: false
{{- end }}
---
apiVersion: postgresql.sql.m.crossplane.io/v1alpha1
kind: Role
{{ include "postgres-database.head" (dict "root" $ "name" (print $object "-user") "external" (print $name "_user")) }}
  forProvider:
    connectionLimit: {{ int .Values.connectionLimit }}
    privileges:
      login: true
      inherit: true
      superUser: false
      createDb: false
      createRole: false
      replication: false
      bypassRls: false
    configurationParameters:
      - name: role
        value: {{ print $name ":owner" | quote }}
  writeConnectionSecretToRef:
    name: {{ print $object "-user-postgres" | quote }}
---
apiVersion: postgresql.sql.m.crossplane.io/v1alpha1
kind: Grant
{{ include "postgres-database.head" (dict "root" $ "name" (print $object ".owner")) }}
  forProvider:
    role: {{ print $name "_user" | quote }}
    memberOf: {{ print $name ":owner" | quote }}
---
apiVersion: postgresql.sql.m.crossplane.io/v1alpha1
kind: Grant
{{ include "postgres-database.head" (dict "root" $ "name" (print $object ".write")) }}
  forProvider:
    role: {{ print $name ":write" | quote }}
    memberOf: {{ print $name ":read" | quote }}
---
apiVersion: postgresql.sql.m.crossplane.io/v1alpha1
kind: Grant
{{ include "postgres-database.head" (dict "root" $ "name" (print $object ".connect")) }}
  forProvider:
    role: {{ print $name ":read" | quote }}
    database: {{ quote $name }}
    privileges: [CONNECT]
    revokePublicOnDb: true
{{- end }}
