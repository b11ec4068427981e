name: acme-invoices
