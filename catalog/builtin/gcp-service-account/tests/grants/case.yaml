resources:
  - template: gcp-pubsub-topic
    name: order-events
    exports: {path: projects/example-dev/topics/order-events}
  - template: gcp-storage-bucket
    name: example-receipts-dev
