apiVersion: v1
kind: ConfigMap
metadata:
  name: ${{ inputs.name }}
  namespace: ${{ team.namespace }}
data:
  team: ${{ inputs.team }}
