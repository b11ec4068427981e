# Managed by Countersign. To change it, make a request in the portal.
apiVersion: ec2.services.k8s.aws/v1alpha1
kind: SecurityGroup
metadata:
  name: orders-db
  namespace: payments
  labels:
    app.kubernetes.io/managed-by: countersign
    countersign/team: payments
    countersign/environment: dev
  annotations:
    kustomize.toolkit.fluxcd.io/substitute: disabled
    services.k8s.aws/region: eu-west-1
    services.k8s.aws/deletion-policy: retain
    services.k8s.aws/adoption-policy: adopt-or-create
    services.k8s.aws/read-only: "true"
    services.k8s.aws/adoption-fields: |
      {
        "id": "sg-0123456789abcdef0"
      }
spec:
  name: orders-db
  description: Managed by Countersign
  vpcID: vpc-0123456789abcdef0
  tags:
    - key: countersign/team
      value: payments
    - key: countersign/environment
      value: dev
    - key: managed-by
      value: countersign
