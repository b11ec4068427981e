variables:
  account: "111122223333"
  region: eu-west-1
  rds_subnet_group: private
resources:
  - template: aws-security-group
    name: orders
    exports: {cluster_namespace: payments}
