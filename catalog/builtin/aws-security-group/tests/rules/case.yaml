resources:
  - template: aws-security-group
    name: orders
    exports: {cluster_namespace: payments}
