# Written by Countersign. To change this resource, make a request in the portal.
format: 1
name: orders_app
template: mysql-user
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
  mysql_provider: default
  mysql_server: ""
files:
  - path: dev/payments/mysql-user-orders_app.yaml
    sha256: fc0973ac4b78582a9658841656362819f48feb36d6abbd2e092fb4264e6d0a35
entries:
  - path: dev/payments/kustomization.yaml
    key:
      - resources
    value: mysql-user-orders_app.yaml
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
  - key: mysql-user/dev%2Fdefault/orders_app
    label: MySQL user orders_app on dev/default
  - key: kubernetes/dev//Secret/payments/orders-app-mysql
    label: Kubernetes Secret payments/orders-app-mysql in dev
  - key: kubernetes/dev/mysql.sql.m.crossplane.io/User/payments/orders-app
    label: Kubernetes User payments/orders-app in dev
  - key: kubernetes/dev/mysql.sql.m.crossplane.io/Grant/payments/orders-app
    label: Kubernetes Grant payments/orders-app in dev
uses:
  - key: mysql-database/dev%2Fdefault/order_history
    label: MySQL database order_history on dev/default
    field: database
    access: write
outputs:
  - label: User name
    value: orders_app
  - label: Database
    value: order_history
  - label: Connection Secret
    value: orders-app-mysql
  - label: Secret's namespace
    value: payments
exports:
  database: order_history
  secret: orders-app-mysql
  user: orders_app
objects:
  - apiVersion: mysql.sql.m.crossplane.io/v1alpha1
    kind: User
    namespace: payments
    name: orders-app
  - apiVersion: mysql.sql.m.crossplane.io/v1alpha1
    kind: Grant
    namespace: payments
    name: orders-app
