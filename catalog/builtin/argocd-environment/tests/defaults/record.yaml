# Written by Countersign. To change this resource, make a request in the portal.
format: 1
name: shop-qa
template: argocd-environment
version: 1
team: payments
environment: dev
inputs:
  application: example-shop
  cpus: 2
  image_tag: "1.10"
  name: shop-qa
variables:
  argocd_namespace: argocd
  image_registry: registry.example.com
files:
  - path: environments/dev/payments/shop-qa/kustomization.yaml
    sha256: "22c690d1b667211f653ffd24e8e2768a911f075c71f4e3b9401732bcdb847604"
  - path: environments/dev/payments/shop-qa/namespace.yaml
    sha256: d75f7eb69f489aee561ace849a3548f64e757e8d8cb26da0923d474a269b441d
identities:
  - key: kubernetes/dev//Namespace//env-dev-shop-qa
    label: Kubernetes Namespace env-dev-shop-qa in dev
    holds_data: true
  - key: kubernetes/dev/argoproj.io/Application/argocd/env-dev-shop-qa
    label: Argo CD Application env-dev-shop-qa
outputs:
  - label: Namespace
    value: env-dev-shop-qa
  - label: Argo CD Application
    value: env-dev-shop-qa
exports:
  cluster_namespace: env-dev-shop-qa
objects:
  - apiVersion: argoproj.io/v1alpha1
    kind: Application
    namespace: argocd
    name: env-dev-shop-qa
variants:
  - stages:
      - unprotect
      - retire_and_destroy
    files:
      - path: environments/dev/payments/shop-qa/kustomization.yaml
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
      - path: environments/dev/payments/shop-qa/namespace.yaml
        edits: |
          @@ 13
          -        argocd.argoproj.io/sync-options: Prune=false,Delete=false
