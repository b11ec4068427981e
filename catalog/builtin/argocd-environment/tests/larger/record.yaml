# Written by Countersign. To change this resource, make a request in the portal.
format: 1
name: shop-load
template: argocd-environment
version: 1
team: payments
environment: dev
inputs:
  application: example-shop
  cpus: 32
  description: For load tests, with ${USERS} users.
  image_tag: "3f2c9ab"
  name: shop-load
variables:
  argocd_namespace: argocd
  image_registry: registry.example.com
files:
  - path: environments/dev/payments/shop-load/kustomization.yaml
    sha256: a72f5a8dffc26de7da4dfef5507d78a25d604299ccb39ba1eb7f1e0a66dbfa8e
  - path: environments/dev/payments/shop-load/namespace.yaml
    sha256: eee2e8908aaccca85b3ff00785e2bcd4743381224a725e4f04b753e422470fb7
identities:
  - key: kubernetes/dev//Namespace//env-dev-shop-load
    label: Kubernetes Namespace env-dev-shop-load in dev
    holds_data: true
  - key: kubernetes/dev/argoproj.io/Application/argocd/env-dev-shop-load
    label: Argo CD Application env-dev-shop-load
outputs:
  - label: Namespace
    value: env-dev-shop-load
  - label: Argo CD Application
    value: env-dev-shop-load
exports:
  cluster_namespace: env-dev-shop-load
objects:
  - apiVersion: argoproj.io/v1alpha1
    kind: Application
    namespace: argocd
    name: env-dev-shop-load
variants:
  - stages:
      - unprotect
      - retire_and_destroy
    files:
      - path: environments/dev/payments/shop-load/kustomization.yaml
        edits: |
          @@ 16
          -patches:
          -  - target:
          -      kind: PersistentVolumeClaim
          -    # Argo CD then leaves the volumes when the Application goes.
          -    patch: |
          -      {
          -        "apiVersion": "v1",
          -        "kind": "PersistentVolumeClaim",
          -        "metadata": {
          -          "name": "any",
          -          "annotations": {
          -            "argocd.argoproj.io/sync-options": "Prune=false,Delete=false"
          -          }
          -        }
          -      }
      - path: environments/dev/payments/shop-load/namespace.yaml
        edits: |
          @@ 14
          -        argocd.argoproj.io/sync-options: Prune=false,Delete=false
