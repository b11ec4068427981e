variables:
  gcp_project: example-dev
resources:
  - template: gcp-service-account
    name: orders-worker
    exports: {email: orders-worker@example-dev.iam.gserviceaccount.com}
