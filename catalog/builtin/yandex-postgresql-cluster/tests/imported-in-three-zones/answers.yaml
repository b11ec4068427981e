name: ledger
cluster_id: c9qexamplecluster001
description: The ledger's books.
version: 16
preset: s3-c8-m32
disk_gb: 500
three_zones: true
backup_days: 30
