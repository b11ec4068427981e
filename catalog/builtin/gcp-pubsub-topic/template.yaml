title: Pub/Sub topic
description: A Google Cloud Pub/Sub topic whose messages stay in the environment's region.
category: Messaging
keywords: [gcp, google, pubsub, pub/sub, topic, events, messages, publish, config connector]
version: 2

variables:
  gcp_project:
    description: The ID of the Google Cloud project.
    pattern: ^[a-z][a-z0-9-]{4,28}[a-z0-9]$
  gcp_region:
    description: The Google Cloud region, such as europe-west1.
    pattern: ^[a-z]+(-[a-z0-9]+)+$

inputs:
  type: object
  required: [name]
  properties:
    name:
      type: string
      title: Name
      description: In Google Cloud a new topic gets a suffix, as in order-events-3f9a1c.
      x-placeholder: order-events
      minLength: 3
      maxLength: 63
      pattern: ^[a-z]([a-z0-9-]*[a-z0-9])?$
      x-message: must have only lower-case letters, digits and hyphens, start with a letter, and not end with a hyphen
      not:
        pattern: ^goog
        x-message: cannot start with goog, which Google reserves
      x-immutable: Google Cloud cannot rename a topic.
    description:
      type: string
      title: Description
      description: What the topic is for. Approvers and your team see this.
      x-multiline: true
    retention_days:
      type: integer
      title: Retention in days
      description: How far back a subscription can replay, from 1 to 31 days.
      minimum: 1
      maximum: 31
      default: 1

# Config Connector takes over a topic that already has the name.
unique_names:
  topic: {separator: "-", max_length: 255}

conventions:
  name: cloud_name

let:
  path: projects/${{ environment.gcp_project }}/topics/${{ unique_names.topic }}
  labels:
    app.kubernetes.io/managed-by: countersign
    countersign/team: ${{ team.name }}
    countersign/environment: ${{ environment.name }}
    # Only labels without a slash reach Google Cloud, which allows no capitals or dots in them.
    team: ${{ team.name.lowerAscii().replace('.', '_') }}
    environment: ${{ environment.name.lowerAscii().replace('.', '_') }}
    managed-by: countersign

summary: >-
  ${{ lifecycle.imported ? 'Takes over an existing topic, and makes it a' : 'A' }}
  Pub/Sub topic, ${{ unique_names.topic }}, in the project ${{ environment.gcp_project }},
  that keeps messages for ${{ inputs.retention_days == 1 ? '1 day' : string(inputs.retention_days) + ' days' }}.

files:
  - source: topic.yaml
    path: ${{ environment.name }}/${{ team.name }}/gcp-pubsub-topic-${{ inputs.name }}.yaml

entries:
  - path: ${{ environment.name }}/${{ team.name }}/kustomization.yaml
    key: [resources]
    add: gcp-pubsub-topic-${{ inputs.name }}.yaml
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
  - kind: gcp-pubsub-topic
    scope: ['${{ environment.gcp_project }}']
    name: ${{ unique_names.topic }}
    label: Pub/Sub topic ${{ unique_names.topic }} in ${{ environment.gcp_project }}
    address: ${{ path }}
    holds_data: true

exports:
  path: ${{ path }}

outputs:
  - label: Topic
    key: topic
    value: ${{ path }}
