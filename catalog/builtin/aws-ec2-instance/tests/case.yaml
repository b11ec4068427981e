variables:
  account: "111122223333"
  region: eu-west-1
  private_subnets: subnet-0123456789abcdef0, subnet-0123456789abcdef1
  ec2_image: ami-0123456789abcdef0
  ec2_instance_profile: session-manager
resources:
  - template: aws-security-group
    name: orders
    exports: {cluster_namespace: payments}
