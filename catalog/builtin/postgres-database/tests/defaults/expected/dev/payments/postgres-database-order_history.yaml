# Managed by Countersign. To change it, make a request in the portal.
apiVersion: postgresql.sql.m.crossplane.io/v1alpha1
kind: Database
metadata:
  name: order-history
  namespace: payments
  labels:
    app.kubernetes.io/managed-by: countersign
    countersign/team: payments
    countersign/environment: dev
  annotations:
    kubernetes.io/description: Past orders.
    kustomize.toolkit.fluxcd.io/substitute: disabled
    crossplane.io/external-name: order_history
spec:
  # Without Delete, removing this object leaves the database on the server.
  managementPolicies:
    - Observe
    - Create
    - Update
    - LateInitialize
  providerConfigRef:
    kind: ClusterProviderConfig
    name: default
  forProvider:
    owner: order_history:owner
---
apiVersion: postgresql.sql.m.crossplane.io/v1alpha1
kind: Role
metadata:
  name: order-history.owner
  namespace: payments
  labels:
    app.kubernetes.io/managed-by: countersign
    countersign/team: payments
    countersign/environment: dev
  annotations:
    kustomize.toolkit.fluxcd.io/substitute: disabled
    crossplane.io/external-name: order_history:owner
spec:
  managementPolicies:
    - Observe
    - Create
    - Update
    - LateInitialize
  providerConfigRef:
    kind: ClusterProviderConfig
    name: default
  forProvider:
    privileges:
      login: false
---
apiVersion: postgresql.sql.m.crossplane.io/v1alpha1
kind: Role
metadata:
  name: order-history.read
  namespace: payments
  labels:
    app.kubernetes.io/managed-by: countersign
    countersign/team: payments
    countersign/environment: dev
  annotations:
    kustomize.toolkit.fluxcd.io/substitute: disabled
    crossplane.io/external-name: order_history:read
spec:
  managementPolicies:
    - Observe
    - Create
    - Update
    - LateInitialize
  providerConfigRef:
    kind: ClusterProviderConfig
    name: default
  forProvider:
    privileges:
      login: false
---
apiVersion: postgresql.sql.m.crossplane.io/v1alpha1
kind: Role
metadata:
  name: order-history.write
  namespace: payments
  labels:
    app.kubernetes.io/managed-by: countersign
    countersign/team: payments
    countersign/environment: dev
  annotations:
    kustomize.toolkit.fluxcd.io/substitute: disabled
    crossplane.io/external-name: order_history:write
spec:
  managementPolicies:
    - Observe
    - Create
    - Update
    - LateInitialize
  providerConfigRef:
    kind: ClusterProviderConfig
    name: default
  forProvider:
    privileges:
      login: false
---
apiVersion: postgresql.sql.m.crossplane.io/v1alpha1
kind: Role
metadata:
  name: order-history-user
  namespace: payments
  labels:
    app.kubernetes.io/managed-by: countersign
    countersign/team: payments
    countersign/environment: dev
  annotations:
    kustomize.toolkit.fluxcd.io/substitute: disabled
    crossplane.io/external-name: order_history_user
spec:
  providerConfigRef:
    kind: ClusterProviderConfig
    name: default
  forProvider:
    connectionLimit: 20
    privileges:
      login: true
      inherit: true
      superUser: false
      createDb: false
      createRole: false
      replication: false
      bypassRls: false
    # What the login creates then belongs to the owner.
    configurationParameters:
      - name: role
        value: order_history:owner
  writeConnectionSecretToRef:
    name: order-history-user-postgres
---
apiVersion: postgresql.sql.m.crossplane.io/v1alpha1
kind: Grant
metadata:
  name: order-history.owner
  namespace: payments
  labels:
    app.kubernetes.io/managed-by: countersign
    countersign/team: payments
    countersign/environment: dev
  annotations:
    kustomize.toolkit.fluxcd.io/substitute: disabled
spec:
  providerConfigRef:
    kind: ClusterProviderConfig
    name: default
  forProvider:
    role: order_history_user
    memberOf: order_history:owner
---
apiVersion: postgresql.sql.m.crossplane.io/v1alpha1
kind: Grant
metadata:
  name: order-history.write
  namespace: payments
  labels:
    app.kubernetes.io/managed-by: countersign
    countersign/team: payments
    countersign/environment: dev
  annotations:
    kustomize.toolkit.fluxcd.io/substitute: disabled
spec:
  providerConfigRef:
    kind: ClusterProviderConfig
    name: default
  forProvider:
    role: order_history:write
    memberOf: order_history:read
---
apiVersion: postgresql.sql.m.crossplane.io/v1alpha1
kind: Grant
metadata:
  name: order-history.connect
  namespace: payments
  labels:
    app.kubernetes.io/managed-by: countersign
    countersign/team: payments
    countersign/environment: dev
  annotations:
    kustomize.toolkit.fluxcd.io/substitute: disabled
spec:
  providerConfigRef:
    kind: ClusterProviderConfig
    name: default
  forProvider:
    role: order_history:read
    database: order_history
    privileges:
      - CONNECT
    # PostgreSQL would otherwise let every login on the server connect.
    revokePublicOnDb: true
