name: orders-worker
description: Reads orders → writes receipts
service_account: orders-worker
statements:
  - actions: [sqs:ReceiveMessage, sqs:DeleteMessage]
    resources: arn:aws:sqs:eu-west-1:111122223333:order-events
  - actions: s3:PutObject
    resources: arn:aws:s3:::receipts/home/${aws:username}/*
