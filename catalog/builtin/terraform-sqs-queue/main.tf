resource "aws_sqs_queue" "this" {
  countersign_if = "!lifecycle.removing"

  name                        = countersign("queue")
  fifo_queue                  = countersign("inputs.fifo") ? true : null
  content_based_deduplication = countersign("inputs.content_based_deduplication")
  message_retention_seconds   = countersign("inputs.retention_seconds")
  visibility_timeout_seconds  = countersign("inputs.visibility_timeout_seconds")
  sqs_managed_sse_enabled     = true

  redrive_policy = countersign("inputs.dead_letter") ? jsonencode({
    deadLetterTargetArn = aws_sqs_queue.dead_letter.arn
    maxReceiveCount     = countersign("inputs.max_receives")
  }) : null

  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Sid       = "DenyWithoutTLS"
      Effect    = "Deny"
      Principal = "*"
      Action    = "sqs:*"
      Resource  = countersign("queue_arn")
      Condition = { Bool = { "aws:SecureTransport" = "false" } }
    }]
  })

  lifecycle {
    prevent_destroy = true
  }
}

resource "aws_sqs_queue" "dead_letter" {
  countersign_if = "inputs.dead_letter && !lifecycle.removing"

  name                      = countersign("dlq")
  fifo_queue                = countersign("inputs.fifo") ? true : null
  message_retention_seconds = 1209600
  sqs_managed_sse_enabled   = true

  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Sid       = "DenyWithoutTLS"
      Effect    = "Deny"
      Principal = "*"
      Action    = "sqs:*"
      Resource  = countersign("dlq_arn")
      Condition = { Bool = { "aws:SecureTransport" = "false" } }
    }]
  })

  lifecycle {
    prevent_destroy = true
  }
}

import {
  countersign_if = "lifecycle.imported && !lifecycle.removing"

  to = aws_sqs_queue.this
  id = countersign("url_prefix + '/' + queue")
}

import {
  countersign_if = "inputs.?dead_letter_exists.orValue(false) && lifecycle.imported && !lifecycle.removing"

  to = aws_sqs_queue.dead_letter
  id = countersign("url_prefix + '/' + dlq")
}

## Terraform lets go of the queue, which stays in AWS with its messages.
removed {
  countersign_if = "lifecycle.removing && !lifecycle.destroy"

  from = aws_sqs_queue.this

  lifecycle {
    destroy = false
  }
}

removed {
  countersign_if = "inputs.dead_letter && lifecycle.removing && !lifecycle.destroy"

  from = aws_sqs_queue.dead_letter

  lifecycle {
    destroy = false
  }
}
