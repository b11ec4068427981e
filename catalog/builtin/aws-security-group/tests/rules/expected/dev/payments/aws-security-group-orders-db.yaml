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
    kubernetes.io/description: In front of the orders database.
    kustomize.toolkit.fluxcd.io/substitute: disabled
    services.k8s.aws/region: eu-west-1
    services.k8s.aws/deletion-policy: delete
spec:
  name: orders-db
  description: Managed by Countersign
  vpcID: vpc-0123456789abcdef0
  ingressRules:
    - ipProtocol: tcp
      fromPort: 5432
      toPort: 5432
      userIDGroupPairs:
        - groupRef:
            from:
              name: orders
              namespace: payments
    - ipProtocol: udp
      fromPort: 8000
      toPort: 8010
      ipRanges:
        - cidrIP: "192.0.2.0/24"
  egressRules:
    - ipProtocol: tcp
      fromPort: 443
      toPort: 443
      ipRanges:
        - cidrIP: "0.0.0.0/0"
  tags:
    - key: countersign/team
      value: payments
    - key: countersign/environment
      value: dev
    - key: managed-by
      value: countersign
