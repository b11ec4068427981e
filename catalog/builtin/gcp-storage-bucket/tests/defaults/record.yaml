# Written by Countersign. To change this resource, make a request in the portal.
format: 1
name: example-receipts-dev
template: gcp-storage-bucket
version: 1
team: payments
environment: dev
inputs:
  name: example-receipts-dev
  versioning: true
variables:
  gcp_project: example-dev
  gcp_region: europe-west1
files:
  - path: dev/payments/gcp-storage-bucket-example-receipts-dev.yaml
    sha256: "1a65439ab7f25bec9715b0eab86a36267f3a5a369d5f151964492f7d604f7781"
entries:
  - path: dev/payments/kustomization.yaml
    key:
      - resources
    value: gcp-storage-bucket-example-receipts-dev.yaml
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
  - key: gcp-storage-bucket/example-receipts-dev
    label: Cloud Storage bucket example-receipts-dev
    holds_data: true
    address: gs://example-receipts-dev
  - key: kubernetes/dev/storage.cnrm.cloud.google.com/StorageBucket/payments/example-receipts-dev
    label: Kubernetes StorageBucket payments/example-receipts-dev in dev
outputs:
  - label: Bucket
    value: gs://example-receipts-dev
exports:
  url: gs://example-receipts-dev
objects:
  - apiVersion: storage.cnrm.cloud.google.com/v1beta1
    kind: StorageBucket
    namespace: payments
    name: example-receipts-dev
variants:
  - stages:
      - unprotect
      - retire_and_destroy
    files:
      - path: dev/payments/gcp-storage-bucket-example-receipts-dev.yaml
        edits: |
          @@ 19
          -    cnrm.cloud.google.com/deletion-policy: abandon
          -    cnrm.cloud.google.com/force-destroy: "false"
          +    cnrm.cloud.google.com/deletion-policy: none
          +    cnrm.cloud.google.com/force-destroy: "true"
