name: orders-worker
service_account: orders-worker
access:
  - {resource: order-events, level: consume}
  - {resource: settlements, level: write}
