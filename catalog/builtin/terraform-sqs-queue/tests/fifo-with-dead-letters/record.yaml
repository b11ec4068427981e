# Written by Countersign. To change this resource, make a request in the portal.
format: 1
name: settlements
template: terraform-sqs-queue
version: 1
team: payments
environment: dev
inputs:
  content_based_deduplication: true
  dead_letter: true
  fifo: true
  max_receives: 3
  name: settlements
  retention_seconds: 1209600
  visibility_timeout_seconds: 30
variables:
  account: "012345670123"
  aws_provider_version: "6.46.0"
  partition: aws
  region: eu-west-1
  state_bucket: acme-terraform-state
files:
  - path: terraform/dev/sqs-queue-settlements/backend.tf
    sha256: ab1580577d9a16d1d8bb623ef70d0c6e092c57d581f9fae6b6f9fb778e32ce7b
  - path: terraform/dev/sqs-queue-settlements/main.tf
    sha256: "543eedb355ab6b0419ed09ec9a2666515b8cfee46a00b4b98bdcdb2ba4bb68f5"
entries:
  - path: atlantis.yaml
    key:
      - projects
    value: |
      name: dev-sqs-queue-settlements
      dir: terraform/dev/sqs-queue-settlements
    op: add
    seed: |
      version: 3
      automerge: false
      projects: []
identities:
  - key: aws-sqs-queue/aws/012345670123/eu-west-1/settlements.fifo
    label: SQS queue settlements.fifo in 012345670123/eu-west-1
    holds_data: true
    address: arn:aws:sqs:eu-west-1:012345670123:settlements.fifo
  - key: aws-sqs-queue/aws/012345670123/eu-west-1/settlements-dlq.fifo
    label: SQS queue settlements-dlq.fifo in 012345670123/eu-west-1
    holds_data: true
    address: arn:aws:sqs:eu-west-1:012345670123:settlements-dlq.fifo
outputs:
  - label: Queue URL
    value: https://sqs.eu-west-1.amazonaws.com/012345670123/settlements.fifo
  - label: Queue ARN
    value: arn:aws:sqs:eu-west-1:012345670123:settlements.fifo
  - label: Dead-letter queue URL
    value: https://sqs.eu-west-1.amazonaws.com/012345670123/settlements-dlq.fifo
  - label: Dead-letter queue ARN
    value: arn:aws:sqs:eu-west-1:012345670123:settlements-dlq.fifo
exports:
  arn: arn:aws:sqs:eu-west-1:012345670123:settlements.fifo
  dead_letter_arn: arn:aws:sqs:eu-west-1:012345670123:settlements-dlq.fifo
  url: https://sqs.eu-west-1.amazonaws.com/012345670123/settlements.fifo
projects:
  - dir: terraform/dev/sqs-queue-settlements
    name: dev-sqs-queue-settlements
variants:
  - stages:
      - retire
    files:
      - path: terraform/dev/sqs-queue-settlements/main.tf
        edits: |
          @@ 1
          -resource "aws_sqs_queue" "this" {
          -  name                        = "settlements.fifo"
          -  fifo_queue                  = true
          -  content_based_deduplication = true
          -  message_retention_seconds   = 1209600
          -  visibility_timeout_seconds  = 30
          -  sqs_managed_sse_enabled     = true
          -
          -  redrive_policy = jsonencode({
          -    deadLetterTargetArn = aws_sqs_queue.dead_letter.arn
          -    maxReceiveCount     = 3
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
          -        Resource  = "arn:aws:sqs:eu-west-1:012345670123:settlements.fifo"
          -        Condition = { Bool = { "aws:SecureTransport" = "false" } }
          -      },
          -    ]
          -  })
          +# Terraform lets go of the queue, which stays in AWS with its messages.
          +removed {
          +  from = aws_sqs_queue.this
          @@ 29
          -    prevent_destroy = true
          +    destroy = false
          @@ 32
          -
          -resource "aws_sqs_queue" "dead_letter" {
          -  name                      = "settlements-dlq.fifo"
          -  fifo_queue                = true
          -  message_retention_seconds = 1209600
          -  sqs_managed_sse_enabled   = true
          @@ 39
          -  policy = jsonencode({
          -    Version = "2012-10-17"
          -    Statement = [
          -      {
          -        Sid       = "DenyWithoutTLS"
          -        Effect    = "Deny"
          -        Principal = "*"
          -        Action    = "sqs:*"
          -        Resource  = "arn:aws:sqs:eu-west-1:012345670123:settlements-dlq.fifo"
          -        Condition = { Bool = { "aws:SecureTransport" = "false" } }
          -      },
          -    ]
          -  })
          +removed {
          +  from = aws_sqs_queue.dead_letter
          @@ 54
          -    prevent_destroy = true
          +    destroy = false
  - stages:
      - retire_and_destroy
    files:
      - path: terraform/dev/sqs-queue-settlements/main.tf
        edits: |
          @@ 1
          -resource "aws_sqs_queue" "this" {
          -  name                        = "settlements.fifo"
          -  fifo_queue                  = true
          -  content_based_deduplication = true
          -  message_retention_seconds   = 1209600
          -  visibility_timeout_seconds  = 30
          -  sqs_managed_sse_enabled     = true
          -
          -  redrive_policy = jsonencode({
          -    deadLetterTargetArn = aws_sqs_queue.dead_letter.arn
          -    maxReceiveCount     = 3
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
          -        Resource  = "arn:aws:sqs:eu-west-1:012345670123:settlements.fifo"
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
          -  name                      = "settlements-dlq.fifo"
          -  fifo_queue                = true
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
          -        Resource  = "arn:aws:sqs:eu-west-1:012345670123:settlements-dlq.fifo"
          -        Condition = { Bool = { "aws:SecureTransport" = "false" } }
          -      },
          -    ]
          -  })
          -
          -  lifecycle {
          -    prevent_destroy = true
          -  }
          -}
