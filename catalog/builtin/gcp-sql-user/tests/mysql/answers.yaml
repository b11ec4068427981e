name: orders-worker-ledger
description: Posts to the ledger.
account: orders-worker
instance: ledger
engine: mysql
