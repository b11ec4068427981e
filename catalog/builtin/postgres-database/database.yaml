## Managed by Countersign. To change it, make a request in the portal.
apiVersion: postgresql.sql.m.crossplane.io/v1alpha1
kind: Database
metadata:
  name: ${{ object }}
  namespace: ${{ team.namespace }}
  labels: ${{ labels }}
  annotations:
    kubernetes.io/description: ${{ inputs.description }}
    kustomize.toolkit.fluxcd.io/substitute: disabled
    crossplane.io/external-name: ${{ inputs.name }}
spec:
  ## Without Delete, removing this object leaves the database on the server.
  managementPolicies: ${{ kept_unless_destroyed }}
  providerConfigRef: ${{ provider }}
  forProvider:
    owner: ${{ inputs.name }}:owner
---
# The tables belong to a role that cannot log in, so that the login can go while they stay.
# No user's name holds a colon or a dot, so no request can take over one of these.
$for: "${{ lifecycle.observe ? [] : ['owner', 'read', 'write'] }}"
$as: group
$do:
  apiVersion: postgresql.sql.m.crossplane.io/v1alpha1
  kind: Role
  metadata:
    name: ${{ object }}.${{ group }}
    namespace: ${{ team.namespace }}
    labels: ${{ labels }}
    annotations:
      kustomize.toolkit.fluxcd.io/substitute: disabled
      crossplane.io/external-name: ${{ inputs.name }}:${{ group }}
  spec:
    managementPolicies: ${{ kept_unless_destroyed }}
    providerConfigRef: ${{ provider }}
    forProvider:
      privileges:
        login: false
---
$if: ${{ !lifecycle.observe }}
apiVersion: postgresql.sql.m.crossplane.io/v1alpha1
kind: Role
metadata:
  name: ${{ object }}-user
  namespace: ${{ team.namespace }}
  labels: ${{ labels }}
  annotations:
    kustomize.toolkit.fluxcd.io/substitute: disabled
    crossplane.io/external-name: ${{ user }}
spec:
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
    ## What the login creates then belongs to the owner.
    configurationParameters:
      - name: role
        value: ${{ inputs.name }}:owner
  writeConnectionSecretToRef:
    name: ${{ secret }}
---
$if: ${{ !lifecycle.observe }}
apiVersion: postgresql.sql.m.crossplane.io/v1alpha1
kind: Grant
metadata:
  name: ${{ object }}.owner
  namespace: ${{ team.namespace }}
  labels: ${{ labels }}
  annotations:
    kustomize.toolkit.fluxcd.io/substitute: disabled
spec:
  providerConfigRef: ${{ provider }}
  forProvider:
    role: ${{ user }}
    memberOf: ${{ inputs.name }}:owner
---
$if: ${{ !lifecycle.observe }}
apiVersion: postgresql.sql.m.crossplane.io/v1alpha1
kind: Grant
metadata:
  name: ${{ object }}.write
  namespace: ${{ team.namespace }}
  labels: ${{ labels }}
  annotations:
    kustomize.toolkit.fluxcd.io/substitute: disabled
spec:
  providerConfigRef: ${{ provider }}
  forProvider:
    role: ${{ inputs.name }}:write
    memberOf: ${{ inputs.name }}:read
---
$if: ${{ !lifecycle.observe }}
apiVersion: postgresql.sql.m.crossplane.io/v1alpha1
kind: Grant
metadata:
  name: ${{ object }}.connect
  namespace: ${{ team.namespace }}
  labels: ${{ labels }}
  annotations:
    kustomize.toolkit.fluxcd.io/substitute: disabled
spec:
  providerConfigRef: ${{ provider }}
  forProvider:
    role: ${{ inputs.name }}:read
    database: ${{ inputs.name }}
    privileges:
      - CONNECT
    ## PostgreSQL would otherwise let every login on the server connect.
    revokePublicOnDb: true
