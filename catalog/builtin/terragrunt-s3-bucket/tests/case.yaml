variables:
  terragrunt_modules: https://git.example.com/platform/modules.git
  terragrunt_modules_ref: v1.0.0
