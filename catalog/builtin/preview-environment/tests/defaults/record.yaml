# Written by Countersign. To change this resource, make a request in the portal.
format: 1
name: shop-pr-42
template: preview-environment
version: 1
team: payments
environment: dev
inputs:
  bucket: false
  database: false
  image_tag: "1234567"
  name: shop-pr-42
  pull_request: 42
  queue: false
  size: small
variables:
  flux_chart_source: flux-system/charts
  image_registry: registry.example.com
  preview_domain: preview.dev.example.com
  preview_engine: flux
  preview_ingress_class: internal
files:
  - path: dev/payments/preview-environment-shop-pr-42.yaml
    sha256: "800a9c8e8f3791df2918f52759e09549e7b2ce8410bd9c6877676a285bb0b741"
entries:
  - path: dev/payments/kustomization.yaml
    key:
      - resources
    value: preview-environment-shop-pr-42.yaml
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
  - key: preview-host/shop-pr-42.preview.dev.example.com
    label: The address shop-pr-42.preview.dev.example.com
    address: https://shop-pr-42.preview.dev.example.com
  - key: kubernetes/dev/helm.toolkit.fluxcd.io/HelmRelease/payments/preview-shop-pr-42
    label: Kubernetes HelmRelease payments/preview-shop-pr-42 in dev
outputs:
  - label: URL
    value: https://shop-pr-42.preview.dev.example.com
exports:
  url: https://shop-pr-42.preview.dev.example.com
objects:
  - apiVersion: helm.toolkit.fluxcd.io/v2
    kind: HelmRelease
    namespace: payments
    name: preview-shop-pr-42
