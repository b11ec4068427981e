name: invoices-reader
bucket: acme-invoices
prefixes: ["%{ if true }x%{ endif }"]
