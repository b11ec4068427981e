variables:
  postgres_provider: default
