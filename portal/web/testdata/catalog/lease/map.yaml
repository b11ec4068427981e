apiVersion: v1
kind: ConfigMap
metadata:
  name: ${{ inputs.name }}
  namespace: ${{ team.namespace }}
data:
  lease: "${{ lifecycle.imported ? inputs.lease_id : 'new' }}"
