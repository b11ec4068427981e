name: orders-worker
description: Publishes orders and stores receipts.
service_account: orders-worker
topics: [order-events]
buckets:
  - {bucket: example-receipts-dev, level: write}
project_roles: [roles/logging.logWriter, roles/cloudtrace.agent]
