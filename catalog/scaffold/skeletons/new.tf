## Managed by Countersign. To change it, make a request in the portal.
terraform {
  required_version = ">= 1.7"
}

resource "terraform_data" "this" {
  # A delete first applies the root without this, and then removes the folder.
  countersign_if = "!lifecycle.removing"

  input = {
    name     = countersign("inputs.name")
    team     = countersign("team.name")
    replicas = countersign("inputs.replicas")
    note     = countersign("inputs.note")
  }
}
