resources:
  - template: aws-s3-bucket
    name: example-receipts-dev
    exports: {arn: "arn:aws:s3:::example-receipts-dev"}
  - template: aws-s3-bucket
    name: example-exports-dev
    exports: {arn: "arn:aws:s3:::example-exports-dev"}
