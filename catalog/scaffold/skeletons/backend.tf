## Managed by Countersign. To change it, make a request in the portal.
terraform {
  required_version = ">= 1.10"

  backend "s3" {
    bucket       = countersign("environment.state_bucket")
    key          = countersign("dir + '/terraform.tfstate'")
    region       = countersign("environment.region")
    encrypt      = true
    use_lockfile = true
  }
}
