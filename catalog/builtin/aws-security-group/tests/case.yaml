variables:
  account: "111122223333"
  region: eu-west-1
  vpc: vpc-0123456789abcdef0
