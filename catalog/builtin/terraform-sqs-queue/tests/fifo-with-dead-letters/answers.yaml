name: settlements
fifo: true
content_based_deduplication: true
dead_letter: true
max_receives: 3
retention_seconds: 1209600
