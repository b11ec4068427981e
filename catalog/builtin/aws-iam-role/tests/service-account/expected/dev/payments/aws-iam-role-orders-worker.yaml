# Managed by Countersign. To change it, make a request in the portal.
apiVersion: iam.services.k8s.aws/v1alpha1
kind: Role
metadata:
  name: orders-worker
  namespace: payments
  labels:
    app.kubernetes.io/managed-by: countersign
    countersign/team: payments
    countersign/environment: dev
  annotations:
    kubernetes.io/description: Reads orders → writes receipts
    kustomize.toolkit.fluxcd.io/substitute: disabled
    services.k8s.aws/deletion-policy: delete
spec:
  name: orders-worker
  description: Reads orders ? writes receipts
  maxSessionDuration: 3600
  permissionsBoundary: arn:aws:iam::111122223333:policy/team-boundary
  assumeRolePolicyDocument: |
    {
      "Version": "2012-10-17",
      "Statement": [
        {
          "Effect": "Allow",
          "Principal": {
            "Federated": "arn:aws:iam::111122223333:oidc-provider/oidc.eks.eu-west-1.amazonaws.com/id/EXAMPLE"
          },
          "Action": "sts:AssumeRoleWithWebIdentity",
          "Condition": {
            "StringEquals": {
              "oidc.eks.eu-west-1.amazonaws.com/id/EXAMPLE:sub": "system:serviceaccount:payments:orders-worker",
              "oidc.eks.eu-west-1.amazonaws.com/id/EXAMPLE:aud": "sts.amazonaws.com"
            }
          }
        }
      ]
    }
  inlinePolicies:
    statements: |
      {
        "Version": "2012-10-17",
        "Statement": [
          {
            "Effect": "Allow",
            "Action": [
              "sqs:ReceiveMessage",
              "sqs:DeleteMessage"
            ],
            "Resource": [
              "arn:aws:sqs:eu-west-1:111122223333:order-events"
            ]
          },
          {
            "Effect": "Allow",
            "Action": [
              "s3:PutObject"
            ],
            "Resource": [
              "arn:aws:s3:::receipts/home/${aws:username}/*"
            ]
          }
        ]
      }
  tags:
    - key: countersign/team
      value: payments
    - key: countersign/environment
      value: dev
    - key: managed-by
      value: countersign
