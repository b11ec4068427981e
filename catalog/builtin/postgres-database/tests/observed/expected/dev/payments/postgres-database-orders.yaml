# Managed by Countersign. To change it, make a request in the portal.
apiVersion: postgresql.sql.m.crossplane.io/v1alpha1
kind: Database
metadata:
  name: orders
  namespace: payments
  labels:
    app.kubernetes.io/managed-by: countersign
    countersign/team: payments
    countersign/environment: dev
  annotations:
    kustomize.toolkit.fluxcd.io/substitute: disabled
    crossplane.io/external-name: orders
spec:
  # Without Delete, removing this object leaves the database on the server.
  managementPolicies:
    - Observe
  providerConfigRef:
    kind: ClusterProviderConfig
    name: default
  forProvider:
    owner: orders:owner
