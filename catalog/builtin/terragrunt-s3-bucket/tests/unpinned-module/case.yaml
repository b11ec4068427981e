variables: {terragrunt_modules_ref: main}
error: terragrunt_modules_ref
