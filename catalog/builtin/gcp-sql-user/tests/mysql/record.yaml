# Written by Countersign. To change this resource, make a request in the portal.
format: 1
name: orders-worker-ledger
template: gcp-sql-user
version: 1
team: payments
environment: dev
inputs:
  account: orders-worker
  description: Posts to the ledger.
  engine: mysql
  instance: ledger
  name: orders-worker-ledger
variables:
  gcp_project: example-dev
files:
  - path: dev/payments/gcp-sql-user-orders-worker-ledger.yaml
    sha256: "7a646e464871f4b1a59f0184c9b253fe53e9e3a926e7a839b7b7a72bccaf5ea6"
entries:
  - path: dev/payments/kustomization.yaml
    key:
      - resources
    value: gcp-sql-user-orders-worker-ledger.yaml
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
  - key: gcp-sql-user/example-dev/ledger/orders-worker@example-dev.iam.gserviceaccount.com
    label: Cloud SQL user orders-worker on ledger
  - key: kubernetes/dev/sql.cnrm.cloud.google.com/SQLUser/payments/orders-worker-ledger
    label: Kubernetes SQLUser payments/orders-worker-ledger in dev
  - key: kubernetes/dev/iam.cnrm.cloud.google.com/IAMPolicyMember/payments/orders-worker-ledger.cloudsql.client
    label: Kubernetes IAMPolicyMember payments/orders-worker-ledger.cloudsql.client in dev
  - key: kubernetes/dev/iam.cnrm.cloud.google.com/IAMPolicyMember/payments/orders-worker-ledger.cloudsql.instanceuser
    label: Kubernetes IAMPolicyMember payments/orders-worker-ledger.cloudsql.instanceuser in dev
references:
  - template: gcp-service-account
    name: orders-worker
uses:
  - key: gcp-sql-instance/example-dev/ledger
    label: Cloud SQL instance ledger in example-dev
    field: instance
    access: connect
outputs:
  - label: User name
    value: orders-worker
  - label: Instance
    value: ledger
exports:
  user: orders-worker
objects:
  - apiVersion: sql.cnrm.cloud.google.com/v1beta1
    kind: SQLUser
    namespace: payments
    name: orders-worker-ledger
  - apiVersion: iam.cnrm.cloud.google.com/v1beta1
    kind: IAMPolicyMember
    namespace: payments
    name: orders-worker-ledger.cloudsql.client
  - apiVersion: iam.cnrm.cloud.google.com/v1beta1
    kind: IAMPolicyMember
    namespace: payments
    name: orders-worker-ledger.cloudsql.instanceuser
