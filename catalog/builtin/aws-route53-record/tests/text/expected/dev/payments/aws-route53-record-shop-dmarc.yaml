# Managed by Countersign. To change it, make a request in the portal.
apiVersion: route53.services.k8s.aws/v1alpha1
kind: RecordSet
metadata:
  name: shop-dmarc
  namespace: payments
  labels:
    app.kubernetes.io/managed-by: countersign
    countersign/team: payments
    countersign/environment: dev
  annotations:
    kustomize.toolkit.fluxcd.io/substitute: disabled
    services.k8s.aws/deletion-policy: delete
spec:
  hostedZoneID: Z0123456789EXAMPLE
  name: "_dmarc.shop.dev.example.com."
  recordType: TXT
  ttl: 300
  resourceRecords:
    - value: "\"v=DMARC1; p=reject\""
