# Written by Countersign. To change this resource, make a request in the portal.
format: 1
name: acme-invoices
template: terragrunt-s3-bucket
version: 1
team: payments
environment: dev
stage: retire_and_destroy
inputs:
  name: acme-invoices
  versioning: true
variables:
  partition: aws
  terragrunt_modules: https://git.example.com/platform/modules.git
  terragrunt_modules_ref: v1.0.0
  terragrunt_workflow: none
files:
  - path: terragrunt/dev/s3-bucket/acme-invoices/terragrunt.hcl
    sha256: "1d40ae0aca7e71bc254a42b81a086bbd8f02bf6a20ad33fca82d09cefdfc58c2"
identities:
  - key: aws-s3-bucket/aws/acme-invoices
    label: S3 bucket acme-invoices
    holds_data: true
    address: arn:aws:s3:::acme-invoices
outputs:
  - label: Bucket
    value: s3://acme-invoices
  - label: Bucket ARN
    value: arn:aws:s3:::acme-invoices
exports:
  arn: arn:aws:s3:::acme-invoices
projects:
  - dir: terragrunt/dev/s3-bucket/acme-invoices
    name: dev-s3-bucket-acme-invoices
variants:
  - stages:
      - retire_and_destroy
    files:
      - path: terragrunt/dev/s3-bucket/acme-invoices/terragrunt.hcl
        edits: |
          @@ 5
          -terraform {
          -  source = "git::https://git.example.com/platform/modules.git//s3-bucket?ref=v1.0.0"
          -}
          -
          -inputs = {
          -  name       = "acme-invoices"
          -  versioning = true
          -
          -  tags = {
          -    "countersign/team"        = "payments"
          -    "countersign/environment" = "dev"
          -    "managed-by"              = "countersign"
          -  }
          +# With no module, the next apply destroys all that the state holds.
          +generate "nothing" {
          +  path      = "nothing.tf"
          +  if_exists = "overwrite"
          +  contents  = "terraform {}"
