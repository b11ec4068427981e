## Managed by Countersign. To change it, make a request in the portal.
apiVersion: postgresql.sql.m.crossplane.io/v1alpha1
kind: Role
metadata:
  name: ${{ object }}
  namespace: ${{ team.namespace }}
  labels: ${{ labels }}
  annotations:
    kubernetes.io/description: ${{ inputs.description }}
    kustomize.toolkit.fluxcd.io/substitute: disabled
    crossplane.io/external-name: ${{ inputs.name }}
spec:
  managementPolicies: {$if: '${{ lifecycle.observe }}', $then: [Observe]}
  providerConfigRef: ${{ provider }}
  forProvider:
    connectionLimit: ${{ inputs.connection_limit }}
    privileges:
      login: true
      inherit: true
      superUser: false
      createDb: false
      createRole: false
      replication: false
      bypassRls: false
  writeConnectionSecretToRef:
    name: ${{ secret }}
---
$if: ${{ !lifecycle.observe }}
apiVersion: postgresql.sql.m.crossplane.io/v1alpha1
kind: Grant
metadata:
  name: ${{ object }}-connect
  namespace: ${{ team.namespace }}
  labels: ${{ labels }}
  annotations:
    kubernetes.io/description: Lets ${{ inputs.name }} connect to ${{ inputs.database }}.
    kustomize.toolkit.fluxcd.io/substitute: disabled
spec:
  providerConfigRef: ${{ provider }}
  forProvider:
    role: ${{ inputs.name }}
    database: ${{ inputs.database }}
    privileges:
      - CONNECT
---
$if: ${{ !lifecycle.observe }}
apiVersion: postgresql.sql.m.crossplane.io/v1alpha1
kind: Grant
metadata:
  ## Named after the access: only deleting a Grant revokes it, editing one does not.
  name: ${{ object }}-${{ inputs.access }}
  namespace: ${{ team.namespace }}
  labels: ${{ labels }}
  annotations:
    kubernetes.io/description: Gives ${{ inputs.name }} ${{ inputs.access }} access to the tables of ${{ inputs.database }}.
    kustomize.toolkit.fluxcd.io/substitute: disabled
spec:
  providerConfigRef: ${{ provider }}
  forProvider:
    role: ${{ inputs.name }}
    memberOf: ${{ group }}
