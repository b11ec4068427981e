# Written by Countersign. To change this resource, make a request in the portal.
format: 1
name: example-exports-dev
template: gcp-storage-bucket
version: 1
team: payments
environment: dev
inputs:
  description: Nightly exports.
  expire_days: 30
  name: example-exports-dev
  old_version_days: 7
  versioning: true
variables:
  gcp_project: example-dev
  gcp_region: europe-west1
files:
  - path: dev/payments/gcp-storage-bucket-example-exports-dev.yaml
    sha256: "8cef09087b104d26e3f7093cc95351bde98f7b31e1c96ac85de0bcce07f5811d"
entries:
  - path: dev/payments/kustomization.yaml
    key:
      - resources
    value: gcp-storage-bucket-example-exports-dev.yaml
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
  - key: gcp-storage-bucket/example-exports-dev
    label: Cloud Storage bucket example-exports-dev
    holds_data: true
    address: gs://example-exports-dev
  - key: kubernetes/dev/storage.cnrm.cloud.google.com/StorageBucket/payments/example-exports-dev
    label: Kubernetes StorageBucket payments/example-exports-dev in dev
outputs:
  - label: Bucket
    value: gs://example-exports-dev
exports:
  url: gs://example-exports-dev
objects:
  - apiVersion: storage.cnrm.cloud.google.com/v1beta1
    kind: StorageBucket
    namespace: payments
    name: example-exports-dev
variants:
  - stages:
      - unprotect
      - retire_and_destroy
    files:
      - path: dev/payments/gcp-storage-bucket-example-exports-dev.yaml
        edits: |
          @@ 20
          -    cnrm.cloud.google.com/deletion-policy: abandon
          -    cnrm.cloud.google.com/force-destroy: "false"
          +    cnrm.cloud.google.com/deletion-policy: none
          +    cnrm.cloud.google.com/force-destroy: "true"
