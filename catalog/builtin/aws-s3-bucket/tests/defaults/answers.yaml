name: example-receipts-dev
