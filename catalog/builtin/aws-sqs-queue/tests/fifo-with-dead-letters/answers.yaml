name: settlements
description: |
  Settlement events, in order.
  Owner: the "ledger" service.
fifo: true
content_based_deduplication: true
retention_seconds: 1209600
dead_letter: true
max_receives: 3
