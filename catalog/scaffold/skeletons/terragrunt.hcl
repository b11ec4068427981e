## Managed by Countersign. To change it, make a request in the portal.
include "root" {
  path = find_in_parent_folders("root.hcl")
}

terraform {
  countersign_if = "!destroying"

  source = [[.Address]]
}

## With no module, the next apply destroys all that the state holds.
generate "nothing" {
  countersign_if = "destroying"

  path      = "nothing.tf"
  if_exists = "overwrite"
  contents  = "terraform {}"
}
