lifecycle: {imported: true}
variables: {terragrunt_workflow: terragrunt}
