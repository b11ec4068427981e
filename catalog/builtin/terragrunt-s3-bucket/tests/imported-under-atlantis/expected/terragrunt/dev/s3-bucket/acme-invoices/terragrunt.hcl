include "root" {
  path = find_in_parent_folders("root.hcl")
}

terraform {
  source = "git::https://git.example.com/platform/modules.git//s3-bucket?ref=v1.0.0"
}

generate "import" {
  path      = "import.tf"
  if_exists = "overwrite"
  contents  = <<-EOT
    import {
      to = aws_s3_bucket.this
      id = var.name
    }
  EOT
}

inputs = {
  name        = "acme-invoices"
  versioning  = false
  expire_days = 90

  tags = {
    "countersign/team"        = "payments"
    "countersign/environment" = "dev"
    "managed-by"              = "countersign"
  }
}
