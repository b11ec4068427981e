# Written by Countersign. To change this resource, make a request in the portal.
format: 1
name: order_history
template: mysql-database
version: 1
team: payments
environment: dev
inputs:
  connection_limit: 20
  description: Past orders.
  name: order_history
variables:
  mysql_provider: default
  mysql_server: ""
files:
  - path: dev/payments/mysql-database-order_history.yaml
    sha256: "3e2a938a001ea8130f79587fb3af4081ddf0c072518cae1f07a0b93f4ba1abee"
entries:
  - path: dev/payments/kustomization.yaml
    key:
      - resources
    value: mysql-database-order_history.yaml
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
  - key: mysql-database/dev%2Fdefault/order_history
    label: MySQL database order_history on dev/default
    holds_data: true
  - key: mysql-user/dev%2Fdefault/order_history_user
    label: MySQL user order_history_user on dev/default
  - key: kubernetes/dev//Secret/payments/order-history-user-mysql
    label: Kubernetes Secret payments/order-history-user-mysql in dev
  - key: kubernetes/dev/mysql.sql.m.crossplane.io/Database/payments/order-history
    label: Kubernetes Database payments/order-history in dev
  - key: kubernetes/dev/mysql.sql.m.crossplane.io/User/payments/order-history-user
    label: Kubernetes User payments/order-history-user in dev
  - key: kubernetes/dev/mysql.sql.m.crossplane.io/Grant/payments/order-history-user
    label: Kubernetes Grant payments/order-history-user in dev
outputs:
  - label: Database
    value: order_history
  - label: User name
    value: order_history_user
  - label: Connection Secret
    value: order-history-user-mysql
  - label: Secret's namespace
    value: payments
exports:
  database: order_history
  secret: order-history-user-mysql
  user: order_history_user
objects:
  - apiVersion: mysql.sql.m.crossplane.io/v1alpha1
    kind: Database
    namespace: payments
    name: order-history
  - apiVersion: mysql.sql.m.crossplane.io/v1alpha1
    kind: User
    namespace: payments
    name: order-history-user
  - apiVersion: mysql.sql.m.crossplane.io/v1alpha1
    kind: Grant
    namespace: payments
    name: order-history-user
variants:
  - stages:
      - unprotect
      - retire_and_destroy
    files:
      - path: dev/payments/mysql-database-order_history.yaml
        edits: |
          @@ 18
          -    - Observe
          -    - Create
          -    - Update
          -    - LateInitialize
          +    - "*"
