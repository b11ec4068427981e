name: acme-invoices
versioning: false
expire_days: 90
