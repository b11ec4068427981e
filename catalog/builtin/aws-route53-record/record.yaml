## Managed by Countersign. To change it, make a request in the portal.
apiVersion: route53.services.k8s.aws/v1alpha1
kind: RecordSet
metadata:
  name: ${{ inputs.name }}
  namespace: ${{ team.namespace }}
  labels: ${{ labels }}
  annotations:
    kubernetes.io/description: ${{ inputs.description }}
    kustomize.toolkit.fluxcd.io/substitute: disabled
    # A record that outlives its target can be taken over by whoever gets that next.
    services.k8s.aws/deletion-policy: delete
spec:
  hostedZoneID: ${{ environment.dns_zone_id }}
  # Without the final dot, the controller adds the zone again.
  name: ${{ domain }}.
  recordType: ${{ inputs.type }}
  ttl: ${{ inputs.ttl_seconds }}
  resourceRecords:
    $for: ${{ values }}
    $as: value
    $do:
      value: ${{ value }}
