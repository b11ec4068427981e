name: orders-worker
service_account: orders-worker
buckets:
  - {bucket: example-receipts-dev, level: write}
  - {bucket: example-exports-dev, level: read}
