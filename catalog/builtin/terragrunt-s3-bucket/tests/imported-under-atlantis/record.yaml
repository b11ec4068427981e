# Written by Countersign. To change this resource, make a request in the portal.
format: 1
name: acme-invoices
template: terragrunt-s3-bucket
version: 1
team: payments
environment: dev
imported: true
inputs:
  expire_days: 90
  name: acme-invoices
  versioning: false
variables:
  partition: aws
  terragrunt_modules: https://git.example.com/platform/modules.git
  terragrunt_modules_ref: v1.0.0
  terragrunt_workflow: terragrunt
files:
  - path: terragrunt/dev/s3-bucket/acme-invoices/terragrunt.hcl
    sha256: a70b143c52a07d0528fc659a317bf52abbab020088d40b895d5a887733e79f2b
entries:
  - path: atlantis.yaml
    key:
      - projects
    value: |
      name: dev-s3-bucket-acme-invoices
      dir: terragrunt/dev/s3-bucket/acme-invoices
      workflow: terragrunt
    op: add
    seed: |
      version: 3
      automerge: false
      projects: []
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
          -generate "import" {
          -  path      = "import.tf"
          +# With no module, the next apply destroys all that the state holds.
          +generate "nothing" {
          +  path      = "nothing.tf"
          @@ 12
          -  contents  = <<-EOT
          -    import {
          -      to = aws_s3_bucket.this
          -      id = var.name
          -    }
          -  EOT
          -}
          -
          -inputs = {
          -  name        = "acme-invoices"
          -  versioning  = false
          -  expire_days = 90
          -
          -  tags = {
          -    "countersign/team"        = "payments"
          -    "countersign/environment" = "dev"
          -    "managed-by"              = "countersign"
          -  }
          +  contents  = "terraform {}"
