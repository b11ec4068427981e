name: invoices-home
bucket: acme-invoices
access: write
prefixes:
  - home/${aws:username}/*
