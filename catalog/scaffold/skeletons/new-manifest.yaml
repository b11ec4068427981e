## Managed by Countersign. To change it, make a request in the portal.
apiVersion: v1
kind: ConfigMap
metadata:
  name: ${{ inputs.name }}
  namespace: ${{ team.namespace }}
[[- template "labels"]]
data:
  replicas: ${{ string(inputs.replicas) }}
  # A key whose answer was not given is left out.
  note: ${{ inputs.note }}
