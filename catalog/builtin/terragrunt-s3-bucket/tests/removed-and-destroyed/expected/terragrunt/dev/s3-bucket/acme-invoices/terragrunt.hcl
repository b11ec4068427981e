include "root" {
  path = find_in_parent_folders("root.hcl")
}

# With no module, the next apply destroys all that the state holds.
generate "nothing" {
  path      = "nothing.tf"
  if_exists = "overwrite"
  contents  = "terraform {}"
}
