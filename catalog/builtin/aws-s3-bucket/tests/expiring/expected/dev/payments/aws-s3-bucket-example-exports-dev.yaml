# Managed by Countersign. To change it, make a request in the portal.
apiVersion: s3.services.k8s.aws/v1alpha1
kind: Bucket
metadata:
  name: example-exports-dev
  namespace: payments
  labels:
    app.kubernetes.io/managed-by: countersign
    countersign/team: payments
    countersign/environment: dev
  annotations:
    kubernetes.io/description: Nightly exports.
    kustomize.toolkit.fluxcd.io/substitute: disabled
    services.k8s.aws/region: us-east-1
    # With retain, removing this object leaves the bucket and its objects in AWS.
    services.k8s.aws/deletion-policy: retain
spec:
  name: example-exports-dev
  publicAccessBlock:
    blockPublicACLs: true
    blockPublicPolicy: true
    ignorePublicACLs: true
    restrictPublicBuckets: true
  ownershipControls:
    rules:
      - objectOwnership: BucketOwnerEnforced
  encryption:
    rules:
      - applyServerSideEncryptionByDefault:
          sseAlgorithm: AES256
  versioning:
    status: Enabled
  lifecycle:
    rules:
      - id: countersign
        status: Enabled
        filter:
          prefix: ""
        abortIncompleteMultipartUpload:
          daysAfterInitiation: 7
        expiration:
          days: 30
        noncurrentVersionExpiration:
          noncurrentDays: 7
  policy: |
    {
      "Version": "2012-10-17",
      "Statement": [
        {
          "Sid": "DenyInsecureTransport",
          "Effect": "Deny",
          "Principal": "*",
          "Action": "s3:*",
          "Resource": [
            "arn:aws:s3:::example-exports-dev",
            "arn:aws:s3:::example-exports-dev/*"
          ],
          "Condition": {
            "Bool": {
              "aws:SecureTransport": "false"
            }
          }
        }
      ]
    }
  tagging:
    tagSet:
      - key: countersign/team
        value: payments
      - key: countersign/environment
        value: dev
      - key: managed-by
        value: countersign
