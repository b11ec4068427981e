variables:
  postgres_provider: default
  chart_repository: oci://registry.example.com/charts
