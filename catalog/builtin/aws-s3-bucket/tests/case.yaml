variables:
  account: "111122223333"
  region: eu-west-1
