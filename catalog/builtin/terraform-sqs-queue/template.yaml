title: SQS queue (Terraform)
description: An encrypted Amazon SQS queue in a root module of its own, planned and applied by Atlantis.
category: Messaging
keywords: [aws, sqs, queue, fifo, dlq, messages, terraform, opentofu, atlantis]
version: 2

variables:
  account:
    description: The 12-digit ID of the AWS account.
    pattern: ^[0-9]{12}$
  partition:
    description: The AWS partition, such as aws or aws-cn.
    default: aws
  region:
    description: The AWS region, such as eu-west-1.
    pattern: ^[a-z]+(-[a-z0-9]+)+$
  state_bucket:
    description: The S3 bucket that holds Terraform's state, in the same region.
  aws_provider_version:
    description: The exact version of the AWS provider.
    default: 6.46.0
    pattern: ^[0-9]+\.[0-9]+\.[0-9]+$

inputs:
  type: object
  required: [name]
  properties:
    name:
      type: string
      title: Name
      description: The queue's name. A FIFO queue gets .fifo added.
      x-placeholder: order-events
      # AWS allows 80 characters, and -dlq.fifo takes nine.
      maxLength: 71
      pattern: ^[a-z0-9]([a-z0-9-]*[a-z0-9])?$
      x-message: must have only lower-case letters, digits and hyphens, and cannot start or end with a hyphen
      x-immutable: AWS cannot rename a queue.
    description:
      type: string
      title: Description
      description: What the queue is for. Approvers and your team see this.
      x-multiline: true
    fifo:
      type: boolean
      title: FIFO
      description: Deliver messages in order and without duplicates, at a lower throughput.
      default: false
      x-immutable: AWS cannot convert a queue between standard and FIFO.
    content_based_deduplication:
      type: boolean
      title: Deduplicate by content
      description: Treat messages with the same body as duplicates, so that senders need no deduplication ID.
      default: false
      x-when: {fifo: true}
    retention_seconds:
      type: integer
      title: Retention in seconds
      description: How long an unread message is kept, from 60 (a minute) to 1209600 (14 days). The default is 4 days.
      minimum: 60
      maximum: 1209600
      default: 345600
    dead_letter:
      type: boolean
      title: Dead-letter queue
      description: Move messages that keep failing to a second queue, which keeps them for 14 days.
      default: false
    max_receives:
      type: integer
      title: Maximum receives
      description: How many times a message is delivered before it moves to the dead-letter queue.
      minimum: 1
      maximum: 1000
      default: 5
      x-when: {dead_letter: true}
    visibility_timeout_seconds:
      type: integer
      title: Visibility timeout in seconds
      description: How long a consumer has to finish with a message before it is delivered again.
      minimum: 0
      maximum: 43200
      default: 30
      x-advanced: true
    dead_letter_exists:
      type: boolean
      title: The dead-letter queue exists too
      description: Import NAME-dlq as well. Otherwise it is created.
      default: false
      x-when: {dead_letter: true}
      x-import: true

conventions:
  name: cloud_name

let:
  suffix: "${{ inputs.fifo ? '.fifo' : '' }}"
  queue: ${{ cloud_name }}${{ suffix }}
  dlq: ${{ cloud_name }}-dlq${{ suffix }}
  place: ${{ environment.account }}/${{ environment.region }}
  arn_prefix: arn:${{ environment.partition }}:sqs:${{ environment.region }}:${{ environment.account }}
  queue_arn: ${{ arn_prefix }}:${{ queue }}
  dlq_arn: ${{ arn_prefix }}:${{ dlq }}
  domain: "${{ environment.partition == 'aws-cn' ? 'amazonaws.com.cn' : 'amazonaws.com' }}"
  url_prefix: https://sqs.${{ environment.region }}.${{ domain }}/${{ environment.account }}
  retention: >-
    ${{ inputs.retention_seconds == 86400 ? '1 day'
    : inputs.retention_seconds % 86400 == 0 ? string(inputs.retention_seconds / 86400) + ' days'
    : string(inputs.retention_seconds) + ' seconds' }}
  # The team is in neither the folder nor the state's key, so a transfer moves no state.
  dir: terraform/${{ environment.name }}/sqs-queue-${{ inputs.name }}
  project: ${{ environment.name }}-sqs-queue-${{ inputs.name }}

summary: >-
  ${{ lifecycle.imported ? 'Takes over an existing queue, and makes it an' : 'An' }}
  encrypted ${{ inputs.fifo ? 'FIFO' : 'standard' }} SQS queue, ${{ queue }}, that keeps messages for ${{ retention }}.
  ${{ inputs.dead_letter ? 'A message moves to ' + dlq + ' when delivery ' + string(inputs.max_receives) + ' fails.'
  : lifecycle.imported ? 'It is given no dead-letter queue.' : 'It has no dead-letter queue.' }}

files:
  - source: backend.tf
    path: ${{ dir }}/backend.tf
  - source: main.tf
    path: ${{ dir }}/main.tf

projects:
  - dir: ${{ dir }}
    name: ${{ project }}

entries:
  - path: atlantis.yaml
    key: [projects]
    add:
      name: ${{ project }}
      dir: ${{ dir }}
    seed:
      version: 3
      automerge: false
      projects: []

identities:
  - kind: aws-sqs-queue
    scope: &scope
      - ${{ environment.partition }}
      - ${{ environment.account }}
      - ${{ environment.region }}
    name: ${{ queue }}
    label: SQS queue ${{ queue }} in ${{ place }}
    address: ${{ queue_arn }}
    holds_data: true
  - if: ${{ inputs.dead_letter }}
    kind: aws-sqs-queue
    scope: *scope
    name: ${{ dlq }}
    label: SQS queue ${{ dlq }} in ${{ place }}
    address: ${{ dlq_arn }}
    holds_data: true

exports:
  arn: ${{ queue_arn }}
  url: ${{ url_prefix }}/${{ queue }}
  dead_letter_arn: {$if: '${{ inputs.dead_letter }}', $then: '${{ dlq_arn }}'}

outputs:
  - label: Queue URL
    key: queue_url
    value: ${{ url_prefix }}/${{ queue }}
  - label: Queue ARN
    key: queue_arn
    value: ${{ queue_arn }}
  - if: ${{ inputs.dead_letter }}
    label: Dead-letter queue URL
    key: dead_letter_queue_url
    value: ${{ url_prefix }}/${{ dlq }}
  - if: ${{ inputs.dead_letter }}
    label: Dead-letter queue ARN
    key: dead_letter_queue_arn
    value: ${{ dlq_arn }}
