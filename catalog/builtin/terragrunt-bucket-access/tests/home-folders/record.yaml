# Written by Countersign. To change this resource, make a request in the portal.
format: 1
name: invoices-home
template: terragrunt-bucket-access
version: 1
team: payments
environment: dev
inputs:
  access: write
  bucket: acme-invoices
  name: invoices-home
  prefixes:
    - home/${aws:username}/*
variables:
  account: "111122223333"
  partition: aws
  terragrunt_modules: https://git.example.com/platform/modules.git
  terragrunt_modules_ref: v1.0.0
  terragrunt_workflow: none
files:
  - path: terragrunt/dev/bucket-access/invoices-home/terragrunt.hcl
    sha256: "02af0cd79d1b80b8562161d285df1d9403b11041b2eb84a709f6d3e87ee770b5"
identities:
  - key: aws-iam-policy/aws/111122223333/invoices-home
    label: IAM policy invoices-home in 111122223333
    address: arn:aws:iam::111122223333:policy/invoices-home
references:
  - template: terragrunt-s3-bucket
    name: acme-invoices
outputs:
  - label: Policy ARN
    value: arn:aws:iam::111122223333:policy/invoices-home
exports:
  arn: arn:aws:iam::111122223333:policy/invoices-home
projects:
  - dir: terragrunt/dev/bucket-access/invoices-home
    name: dev-bucket-access-invoices-home
variants:
  - stages:
      - retire
      - retire_and_destroy
    files:
      - path: terragrunt/dev/bucket-access/invoices-home/terragrunt.hcl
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
          -  name   = "invoices-home"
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
          -        Condition = {
          -          StringLike = {
          -            "s3:prefix" = ["home/$${aws:username}/*"]
          -          }
          -        }
          -      },
          -      {
          -        Effect   = "Allow"
          -        Action   = ["s3:GetObject", "s3:PutObject", "s3:DeleteObject"]
          -        Resource = ["arn:aws:s3:::acme-invoices/home/$${aws:username}/*"]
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
