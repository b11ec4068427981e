name: invoices-reader
bucket: acme-invoices
