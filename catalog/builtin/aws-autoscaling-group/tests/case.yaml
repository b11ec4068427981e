variables:
  account: "111122223333"
  region: eu-west-1
  private_subnets: subnet-0123456789abcdef0, subnet-0123456789abcdef1
  launch_template: workers
