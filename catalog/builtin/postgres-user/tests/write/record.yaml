# Written by Countersign. To change this resource, make a request in the portal.
format: 1
name: orders_app
template: postgres-user
version: 1
team: payments
environment: dev
inputs:
  access: write
  connection_limit: 50
  database: order_history
  description: The orders API.
  name: orders_app
variables:
  postgres_provider: default
  postgres_server: ""
files:
  - path: dev/payments/postgres-user-orders_app.yaml
    sha256: ec31daa67da10a2ca50826bac738063c1718dd1981328546a47f5d12bb72a9c8
entries:
  - path: dev/payments/kustomization.yaml
    key:
      - resources
    value: postgres-user-orders_app.yaml
    op: add
    seed: |
      apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      resources: []
  - path: dev/kustomization.yaml
    key:
      - resources
    value: payments
    op: add
    seed: |
      apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      resources: []
    keep: true
identities:
  - key: postgres-role/dev%2Fdefault/orders_app
    label: PostgreSQL user orders_app on dev/default
  - key: kubernetes/dev//Secret/payments/orders-app-postgres
    label: Kubernetes Secret payments/orders-app-postgres in dev
  - key: kubernetes/dev/postgresql.sql.m.crossplane.io/Role/payments/orders-app
    label: Kubernetes Role payments/orders-app in dev
  - key: kubernetes/dev/postgresql.sql.m.crossplane.io/Grant/payments/orders-app-connect
    label: Kubernetes Grant payments/orders-app-connect in dev
  - key: kubernetes/dev/postgresql.sql.m.crossplane.io/Grant/payments/orders-app-write
    label: Kubernetes Grant payments/orders-app-write in dev
uses:
  - key: postgres-database/dev%2Fdefault/order_history
    label: PostgreSQL database order_history on dev/default
    field: database
    access: write
outputs:
  - label: User name
    value: orders_app
  - label: Database
    value: order_history
  - label: Connection Secret
    value: orders-app-postgres
  - label: Secret's namespace
    value: payments
exports:
  database: order_history
  secret: orders-app-postgres
  user: orders_app
objects:
  - apiVersion: postgresql.sql.m.crossplane.io/v1alpha1
    kind: Role
    namespace: payments
    name: orders-app
  - apiVersion: postgresql.sql.m.crossplane.io/v1alpha1
    kind: Grant
    namespace: payments
    name: orders-app-connect
  - apiVersion: postgresql.sql.m.crossplane.io/v1alpha1
    kind: Grant
    namespace: payments
    name: orders-app-write
