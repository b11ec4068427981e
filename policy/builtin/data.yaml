settings:
  # Resources that one team may have in one environment.
  quota: 500
  # Exceptions to it, by team: {payments: 800}.
  team_quotas: {}

  # Environments in which a change to IAM, or destroying data, needs two approvals.
  production_environments: [prod]

  # AWS accounts, besides the environment's own, that a policy may name as a
  # principal without a second approval. Quote them: ["012345670123"].
  trusted_accounts: []

  # Lifetimes, by template and then by environment. "*" stands for any other.
  # The longest that may be asked for.
  max_ttl:
    aws-ec2-instance: {"*": 7d}
    preview-environment: {"*": 14d}
  # Where a request must give one.
  require_ttl:
    aws-ec2-instance: {"*": true}
    preview-environment: {"*": true}

  # Previews that are made, updated and removed without anyone's approval.
  # For none, list no environments.
  automatic_previews:
    environments: [dev]
    sizes: [small]
    max_hours: 72

  reserved_names: [countersign, default, postgres, public, root, system]
  reserved_prefixes: [admin, amazon, aws, countersign-, kube-, pg_, rds_, rdsadmin]
