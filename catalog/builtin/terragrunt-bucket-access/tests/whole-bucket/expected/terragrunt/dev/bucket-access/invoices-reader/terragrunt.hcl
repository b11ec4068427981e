include "root" {
  path = find_in_parent_folders("root.hcl")
}

terraform {
  source = "git::https://git.example.com/platform/modules.git//bucket-access?ref=v1.0.0"
}

dependency "bucket" {
  config_path = "../../s3-bucket/acme-invoices"

  # Only for validation: a plan waits until the bucket has been applied.
  mock_outputs = {
    name = "acme-invoices"
  }
  mock_outputs_allowed_terraform_commands = ["validate"]
}

inputs = {
  name   = "invoices-reader"
  bucket = dependency.bucket.outputs.name

  # The ARNs are written out, so that approvers see exactly what is granted.
  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [
      {
        Effect   = "Allow"
        Action   = "s3:ListBucket"
        Resource = "arn:aws:s3:::acme-invoices"
      },
      {
        Effect   = "Allow"
        Action   = ["s3:GetObject"]
        Resource = ["arn:aws:s3:::acme-invoices/*"]
      },
    ]
  })

  tags = {
    "countersign/team"        = "payments"
    "countersign/environment" = "dev"
    "managed-by"              = "countersign"
  }
}
