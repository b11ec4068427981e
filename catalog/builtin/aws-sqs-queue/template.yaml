title: SQS queue
description: An encrypted Amazon SQS queue, with a dead-letter queue if you want one.
category: Messaging
keywords: [aws, sqs, queue, fifo, dlq, messages, ack]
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
  annotations:
    kustomize.toolkit.fluxcd.io/substitute: disabled
    services.k8s.aws/region: ${{ environment.region }}
    ## With retain, removing this object leaves the queue and its messages in AWS.
    services.k8s.aws/deletion-policy: "${{ lifecycle.destroy && !lifecycle.observe ? 'delete' : 'retain' }}"
  adoption:
    # Plain adopt would copy what is in AWS over the spec that was approved.
    services.k8s.aws/adoption-policy: {$if: '${{ lifecycle.imported }}', $then: adopt-or-create}
    services.k8s.aws/read-only: {$if: '${{ lifecycle.observe }}', $then: "true"}
  # A dead-letter queue that is turned on after an import or a transfer is created like any new queue.
  adopts_dlq: ${{ lifecycle.imported && !lifecycle.added.dead_letter }}
  labels:
    app.kubernetes.io/managed-by: countersign
    countersign/team: ${{ team.name }}
    countersign/environment: ${{ environment.name }}
  tags:
    countersign/team: ${{ team.name }}
    countersign/environment: ${{ environment.name }}
    managed-by: countersign
    # ACK acts only when spec changes, so this tag is what makes it start to manage an observed resource.
    countersign/imported: {$if: '${{ lifecycle.imported && !lifecycle.observe }}', $then: "true"}
  # ACK creates a queue without looking first, and SQS hands over an existing one whose settings are all equal.
  # Naming the owner in the policy makes them differ. A Sid takes only letters and digits.
  sid: DenyInsecureTransport${{ regex.replace('Team' + team.name + 'In' + environment.name, '[^A-Za-z0-9]', 'X') }}

summary: >-
  ${{ lifecycle.observe ? 'Observes, without changing it, what should be an' : lifecycle.imported ? 'Takes over an existing queue, and makes it an' : 'An' }}
  encrypted ${{ inputs.fifo ? 'FIFO' : 'standard' }} SQS queue, ${{ queue }}, that keeps messages for ${{ retention }}.
  ${{ inputs.dead_letter ? 'A message moves to ' + dlq + ' when delivery ' + string(inputs.max_receives) + ' fails.' : 'It has no dead-letter queue.' }}

files:
  - source: queue.yaml
    path: ${{ environment.name }}/${{ team.name }}/aws-sqs-queue-${{ inputs.name }}.yaml

entries:
  - path: ${{ environment.name }}/${{ team.name }}/kustomization.yaml
    key: [resources]
    add: aws-sqs-queue-${{ inputs.name }}.yaml
    seed: &kustomization
      apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      resources: []
  - path: ${{ environment.name }}/kustomization.yaml
    key: [resources]
    add: ${{ team.name }}
    seed: *kustomization
    keep: true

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
