# Written by Countersign. To change this resource, make a request in the portal.
format: 1
name: orders-identity
template: gcp-service-account
version: 1
team: payments
environment: dev
inputs:
  name: orders-identity
variables:
  gcp_project: example-dev
files:
  - path: dev/payments/gcp-service-account-orders-identity.yaml
    sha256: ca3d96d64931c2e3f6d238ef4943a861d4dd553a268a14dbcb88aa4ff31a3583
entries:
  - path: dev/payments/kustomization.yaml
    key:
      - resources
    value: gcp-service-account-orders-identity.yaml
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
  - key: gcp-service-account/example-dev/orders-identity
    label: Google service account orders-identity@example-dev.iam.gserviceaccount.com
    address: orders-identity@example-dev.iam.gserviceaccount.com
  - key: kubernetes/dev/iam.cnrm.cloud.google.com/IAMServiceAccount/payments/orders-identity
    label: Kubernetes IAMServiceAccount payments/orders-identity in dev
outputs:
  - label: Email
    value: orders-identity@example-dev.iam.gserviceaccount.com
exports:
  email: orders-identity@example-dev.iam.gserviceaccount.com
objects:
  - apiVersion: iam.cnrm.cloud.google.com/v1beta1
    kind: IAMServiceAccount
    namespace: payments
    name: orders-identity
