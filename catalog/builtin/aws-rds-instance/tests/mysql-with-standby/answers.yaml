name: ledger
description: The ledger's books.
engine: mysql
mysql_version: 8.0
instance_class: db.m7g.large
storage_gib: 500
multi_az: true
security_group: orders
backup_days: 35
