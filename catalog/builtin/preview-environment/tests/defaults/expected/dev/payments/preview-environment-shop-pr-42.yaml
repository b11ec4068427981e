# Managed by Countersign. To change it, make a request in the portal.
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: preview-shop-pr-42
  namespace: payments
  labels:
    app.kubernetes.io/managed-by: countersign
    countersign/team: payments
    countersign/environment: dev
  annotations:
    kustomize.toolkit.fluxcd.io/substitute: disabled
spec:
  releaseName: preview-shop-pr-42
  interval: "10m"
  chart:
    spec:
      chart: preview-environment
      version: "0.1.0"
      sourceRef:
        kind: HelmRepository
        namespace: flux-system
        name: charts
  values:
    global:
      environment: dev
    team: payments
    pullRequest: "42"
    image:
      repository: registry.example.com/payments/shop
      tag: "1234567"
    size: small
    ingress:
      className: internal
      host: shop-pr-42.preview.dev.example.com
