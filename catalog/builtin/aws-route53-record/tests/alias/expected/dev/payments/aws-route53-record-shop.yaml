# Managed by Countersign. To change it, make a request in the portal.
apiVersion: route53.services.k8s.aws/v1alpha1
kind: RecordSet
metadata:
  name: shop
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
  name: shop.dev.example.com.
  recordType: CNAME
  ttl: 300
  resourceRecords:
    - value: lb.dev.example.com
