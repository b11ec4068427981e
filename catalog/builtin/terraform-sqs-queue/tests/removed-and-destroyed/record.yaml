# Written by Countersign. To change this resource, make a request in the portal.
format: 1
name: order-events
template: terraform-sqs-queue
version: 1
team: payments
environment: dev
stage: retire_and_destroy
inputs:
  dead_letter: true
  fifo: false
  max_receives: 5
  name: order-events
  retention_seconds: 345600
  visibility_timeout_seconds: 30
variables:
  account: "111122223333"
  aws_provider_version: "6.46.0"
  partition: aws
  region: eu-west-1
  state_bucket: acme-terraform-state
files:
  - path: terraform/dev/sqs-queue-order-events/backend.tf
    sha256: "72853932d566215723bf4cce1f9cca2043b7c0c420dd6f5369f057c6a4da588e"
entries:
  - path: atlantis.yaml
    key:
      - projects
    value: |
      name: dev-sqs-queue-order-events
      dir: terraform/dev/sqs-queue-order-events
    op: add
    seed: |
      version: 3
      automerge: false
      projects: []
identities:
  - key: aws-sqs-queue/aws/111122223333/eu-west-1/order-events
    label: SQS queue order-events in 111122223333/eu-west-1
    holds_data: true
    address: arn:aws:sqs:eu-west-1:111122223333:order-events
  - key: aws-sqs-queue/aws/111122223333/eu-west-1/order-events-dlq
    label: SQS queue order-events-dlq in 111122223333/eu-west-1
    holds_data: true
    address: arn:aws:sqs:eu-west-1:111122223333:order-events-dlq
outputs:
  - label: Queue URL
    value: https://sqs.eu-west-1.amazonaws.com/111122223333/order-events
  - label: Queue ARN
    value: arn:aws:sqs:eu-west-1:111122223333:order-events
  - label: Dead-letter queue URL
    value: https://sqs.eu-west-1.amazonaws.com/111122223333/order-events-dlq
  - label: Dead-letter queue ARN
    value: arn:aws:sqs:eu-west-1:111122223333:order-events-dlq
exports:
  arn: arn:aws:sqs:eu-west-1:111122223333:order-events
  dead_letter_arn: arn:aws:sqs:eu-west-1:111122223333:order-events-dlq
  url: https://sqs.eu-west-1.amazonaws.com/111122223333/order-events
projects:
  - dir: terraform/dev/sqs-queue-order-events
    name: dev-sqs-queue-order-events
variants:
  - stages:
      - retire
    files:
      - path: terraform/dev/sqs-queue-order-events/main.tf
        edits: |
          @@ 1
          -resource "aws_sqs_queue" "this" {
          -  name                       = "order-events"
          -  message_retention_seconds  = 345600
          -  visibility_timeout_seconds = 30
          -  sqs_managed_sse_enabled    = true
          -
          -  redrive_policy = jsonencode({
          -    deadLetterTargetArn = aws_sqs_queue.dead_letter.arn
          -    maxReceiveCount     = 5
          -  })
          -
          -  policy = jsonencode({
          -    Version = "2012-10-17"
          -    Statement = [
          -      {
          -        Sid       = "DenyWithoutTLS"
          -        Effect    = "Deny"
          -        Principal = "*"
          -        Action    = "sqs:*"
          -        Resource  = "arn:aws:sqs:eu-west-1:111122223333:order-events"
          -        Condition = { Bool = { "aws:SecureTransport" = "false" } }
          -      },
          -    ]
          -  })
          +# Terraform lets go of the queue, which stays in AWS with its messages.
          +removed {
          +  from = aws_sqs_queue.this
          @@ 27
          -    prevent_destroy = true
          +    destroy = false
          @@ 30
          -
          -resource "aws_sqs_queue" "dead_letter" {
          -  name                      = "order-events-dlq"
          -  message_retention_seconds = 1209600
          -  sqs_managed_sse_enabled   = true
          @@ 36
          -  policy = jsonencode({
          -    Version = "2012-10-17"
          -    Statement = [
          -      {
          -        Sid       = "DenyWithoutTLS"
          -        Effect    = "Deny"
          -        Principal = "*"
          -        Action    = "sqs:*"
          -        Resource  = "arn:aws:sqs:eu-west-1:111122223333:order-events-dlq"
          -        Condition = { Bool = { "aws:SecureTransport" = "false" } }
          -      },
          -    ]
          -  })
          +removed {
          +  from = aws_sqs_queue.dead_letter
          @@ 51
          -    prevent_destroy = true
          +    destroy = false
  - stages:
      - retire_and_destroy
    files:
      - path: terraform/dev/sqs-queue-order-events/main.tf
        edits: |
          @@ 1
          -resource "aws_sqs_queue" "this" {
          -  name                       = "order-events"
          -  message_retention_seconds  = 345600
          -  visibility_timeout_seconds = 30
          -  sqs_managed_sse_enabled    = true
          -
          -  redrive_policy = jsonencode({
          -    deadLetterTargetArn = aws_sqs_queue.dead_letter.arn
          -    maxReceiveCount     = 5
          -  })
          -
          -  policy = jsonencode({
          -    Version = "2012-10-17"
          -    Statement = [
          -      {
          -        Sid       = "DenyWithoutTLS"
          -        Effect    = "Deny"
          -        Principal = "*"
          -        Action    = "sqs:*"
          -        Resource  = "arn:aws:sqs:eu-west-1:111122223333:order-events"
          -        Condition = { Bool = { "aws:SecureTransport" = "false" } }
          -      },
          -    ]
          -  })
          -
          -  lifecycle {
          -    prevent_destroy = true
          -  }
          -}
          -
          -resource "aws_sqs_queue" "dead_letter" {
          -  name                      = "order-events-dlq"
          -  message_retention_seconds = 1209600
          -  sqs_managed_sse_enabled   = true
          -
          -  policy = jsonencode({
          -    Version = "2012-10-17"
          -    Statement = [
          -      {
          -        Sid       = "DenyWithoutTLS"
          -        Effect    = "Deny"
          -        Principal = "*"
          -        Action    = "sqs:*"
          -        Resource  = "arn:aws:sqs:eu-west-1:111122223333:order-events-dlq"
          -        Condition = { Bool = { "aws:SecureTransport" = "false" } }
          -      },
          -    ]
          -  })
          -
          -  lifecycle {
          -    prevent_destroy = true
          -  }
          -}
