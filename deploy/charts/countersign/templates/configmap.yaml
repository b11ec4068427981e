apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "countersign.metadata" . | nindent 2 }}
data:
  countersign.yaml: |
    {{- include "countersign.config" . | nindent 4 }}
