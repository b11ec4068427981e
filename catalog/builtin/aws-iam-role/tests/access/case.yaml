resources:
  - template: aws-sqs-queue
    name: order-events
    exports: {arn: "arn:aws:sqs:eu-west-1:111122223333:order-events"}
  - template: aws-sqs-queue
    name: settlements
    exports: {arn: "arn:aws:sqs:eu-west-1:111122223333:settlements.fifo"}
