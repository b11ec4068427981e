variables:
  account: "111122223333"
  region: eu-west-1
  state_bucket: acme-terraform-state
