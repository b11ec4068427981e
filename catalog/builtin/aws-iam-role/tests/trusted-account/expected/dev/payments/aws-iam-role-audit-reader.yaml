# Managed by Countersign. To change it, make a request in the portal.
apiVersion: iam.services.k8s.aws/v1alpha1
kind: Role
metadata:
  name: audit-reader
  namespace: payments
  labels:
    app.kubernetes.io/managed-by: countersign
    countersign/team: payments
    countersign/environment: dev
  annotations:
    kustomize.toolkit.fluxcd.io/substitute: disabled
    services.k8s.aws/deletion-policy: delete
spec:
  name: audit-reader
  maxSessionDuration: 3600
  permissionsBoundary: arn:aws:iam::111122223333:policy/team-boundary
  assumeRolePolicyDocument: |
    {
      "Version": "2012-10-17",
      "Statement": [
        {
          "Effect": "Allow",
          "Principal": {
            "AWS": "arn:aws:iam::012345670123:root"
          },
          "Action": "sts:AssumeRole",
          "Condition": {
            "StringEquals": {
              "sts:ExternalId": "356136738"
            }
          }
        }
      ]
    }
  inlinePolicies:
    pasted: |
      {
        "Version": "2012-10-17",
        "Statement": {
          "Effect": "Allow",
          "Action": "s3:ListBucket",
          "Resource": "arn:aws:s3:::audit-exports",
          "Condition": {
            "NumericLessThanEquals": {
              "s3:max-keys": 1000
            }
          }
        }
      }
  tags:
    - key: countersign/team
      value: payments
    - key: countersign/environment
      value: dev
    - key: managed-by
      value: countersign
