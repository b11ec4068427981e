variables:
  gcp_project: example-dev
  gcp_region: europe-west1
