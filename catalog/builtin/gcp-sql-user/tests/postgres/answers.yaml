name: orders-worker
account: orders-worker
instance: shared-postgres
