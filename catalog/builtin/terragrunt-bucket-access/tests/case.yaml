variables:
  account: "111122223333"
  terragrunt_modules: https://git.example.com/platform/modules.git
  terragrunt_modules_ref: v1.0.0
resources:
  - template: terragrunt-s3-bucket
    name: acme-invoices
    exports: {arn: "arn:aws:s3:::acme-invoices"}
