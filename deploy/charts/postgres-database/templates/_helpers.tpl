{{/* What follows an object's kind, up to its own settings. Takes the root, a name and optionally the name on the server. */}}
{{- define "postgres-database.head" -}}
metadata:
  name: {{ .name | quote }}
  namespace: {{ .root.Values.namespace | default .root.Release.Namespace | quote }}
  labels:
    countersign/team: {{ .root.Values.team | quote }}
    countersign/environment: {{ .root.Values.environment | quote }}
  {{- with .external }}
  annotations:
    crossplane.io/external-name: {{ quote . }}
  {{- end }}
spec:
  providerConfigRef:
    kind: ClusterProviderConfig
    name: {{ required "postgres-database needs providerConfig, the server's ClusterProviderConfig" .root.Values.providerConfig | quote }}
{{- end }}

{{- define "postgres-database.policies" -}}
{{- if eq (tpl (toString .Values.keepData) .) "false" -}}
["*"]
{{- else -}}
[Observe, Create, Update, LateInitialize]
{{- end }}
{{- end }}
