name: orders-worker
service_account: orders-worker
