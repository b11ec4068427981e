include "root" {
  path = find_in_parent_folders("root.hcl")
}

terraform {
  source = "git::https://git.example.com/platform/modules.git//s3-bucket?ref=v1.0.0"
}

inputs = {
  name       = "acme-invoices"
  versioning = true

  tags = {
    "countersign/team"        = "payments"
    "countersign/environment" = "dev"
    "managed-by"              = "countersign"
  }
}
