# Written by Countersign. To change this resource, make a request in the portal.
format: 1
name: invoices-reader
template: terragrunt-bucket-access
version: 1
team: payments
environment: dev
stage: retire
inputs:
  access: read
  bucket: acme-invoices
  name: invoices-reader
variables:
  account: "111122223333"
  partition: aws
  terragrunt_modules: https://git.example.com/platform/modules.git
  terragrunt_modules_ref: v1.0.0
  terragrunt_workflow: none
files:
  - path: terragrunt/dev/bucket-access/invoices-reader/terragrunt.hcl
    sha256: "1d40ae0aca7e71bc254a42b81a086bbd8f02bf6a20ad33fca82d09cefdfc58c2"
identities:
  - key: aws-iam-policy/aws/111122223333/invoices-reader
    label: IAM policy invoices-reader in 111122223333
    address: arn:aws:iam::111122223333:policy/invoices-reader
references:
  - template: terragrunt-s3-bucket
    name: acme-invoices
outputs:
  - label: Policy ARN
    value: arn:aws:iam::111122223333:policy/invoices-reader
exports:
  arn: arn:aws:iam::111122223333:policy/invoices-reader
projects:
  - dir: terragrunt/dev/bucket-access/invoices-reader
    name: dev-bucket-access-invoices-reader
variants:
  - stages:
      - retire
      - retire_and_destroy
    files:
      - path: terragrunt/dev/bucket-access/invoices-reader/terragrunt.hcl
        edits: |
          @@ 5
          -terraform {
          -  source = "git::https://git.example.com/platform/modules.git//bucket-access?ref=v1.0.0"
          -}
          -
          -dependency "bucket" {
          -  config_path = "../../s3-bucket/acme-invoices"
          -
          -  # Only for validation: a plan waits until the bucket has been applied.
          -  mock_outputs = {
          -    name = "acme-invoices"
          -  }
          -  mock_outputs_allowed_terraform_commands = ["validate"]
          -}
          -
          -inputs = {
          -  name   = "invoices-reader"
          -  bucket = dependency.bucket.outputs.name
          -
          -  # The ARNs are written out, so that approvers see exactly what is granted.
          -  policy = jsonencode({
          -    Version = "2012-10-17"
          -    Statement = [
          -      {
          -        Effect   = "Allow"
          -        Action   = "s3:ListBucket"
          -        Resource = "arn:aws:s3:::acme-invoices"
          -      },
          -      {
          -        Effect   = "Allow"
          -        Action   = ["s3:GetObject"]
          -        Resource = ["arn:aws:s3:::acme-invoices/*"]
          -      },
          -    ]
          -  })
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
