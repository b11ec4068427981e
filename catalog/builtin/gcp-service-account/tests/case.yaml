variables:
  gcp_project: example-dev
