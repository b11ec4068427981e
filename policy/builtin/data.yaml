settings:
  # Resources that one team may have in one environment.
  quota: 500
  # Exceptions to it, by team: {payments: 800}.
  team_quotas: {}

  # Environments in which a change to IAM needs two approvals.
  production_environments: [prod]

  # AWS accounts, besides the environment's own, that a policy may name as a
  # principal without a second approval. Quote them: ["012345670123"].
  trusted_accounts: []

  reserved_names: [countersign, default, postgres, public, root, system]
  reserved_prefixes: [admin, amazon, aws, countersign-, kube-, pg_, rds_, rdsadmin]
