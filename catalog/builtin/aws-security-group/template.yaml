title: Security group
description: Firewall rules for an EC2 instance or an RDS server. It allows only what you list.
category: Networking
keywords: [aws, ec2, vpc, security group, firewall, port, ingress, egress, network, ack]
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
  vpc:
    description: The ID of the VPC.
    pattern: ^vpc-[0-9a-f]+$

inputs:
  type: object
  required: [name, group_id]
  properties:
    name:
      type: string
      title: Name
      description: The group's name, unique in the VPC.
      x-placeholder: orders-db
      maxLength: 63
      pattern: ^[a-z0-9]([a-z0-9-]*[a-z0-9])?$
      x-message: must have only lower-case letters, digits and hyphens, and cannot start or end with a hyphen
      not:
        pattern: ^(sg-|default$)
        x-message: cannot be default or start with sg-, which AWS reserves
      x-immutable: AWS cannot rename a security group.
    group_id:
      type: string
      title: Group ID
      description: The ID of the group to import.
      x-placeholder: sg-0123456789abcdef0
      pattern: ^sg-[0-9a-f]{8,17}$
      x-message: must be an ID such as sg-0123456789abcdef0
      x-import: true
      x-immutable: Another ID would be a different group.
    description:
      type: string
      title: Description
      description: What the group is for. Approvers and your team see this.
      x-multiline: true
    inbound:
      type: array
      title: Inbound rules
      description: What may connect to the group's members.
      maxItems: 60
      uniqueItems: true
      items: {$ref: '#/$defs/rule'}
    outbound:
      type: array
      title: Outbound rules
      description: What the members may connect to. Replies to inbound connections need no rule.
      maxItems: 60
      uniqueItems: true
      items: {$ref: '#/$defs/rule'}
  $defs:
    rule:
      type: object
      title: Rule
      required: [port]
      x-question: Source or destination
      oneOf:
        - required: [cidr]
        - required: [group]
      properties:
        port:
          type: integer
          title: Port
          x-placeholder: "443"
          minimum: 1
          maximum: 65535
        last_port:
          type: integer
          title: Last port
          description: Only for a range of ports.
          minimum: 1
          maximum: 65535
        protocol:
          type: string
          title: Protocol
          oneOf:
            - {const: tcp, title: TCP}
            - {const: udp, title: UDP}
          default: tcp
        cidr:
          type: string
          title: Address range
          x-placeholder: 10.0.0.0/16
          pattern: ^((25[0-5]|2[0-4][0-9]|1[0-9]{2}|[1-9]?[0-9])\.){3}(25[0-5]|2[0-4][0-9]|1[0-9]{2}|[1-9]?[0-9])/(3[0-2]|[12]?[0-9])$
          x-message: must be an IPv4 address and a length, such as 10.0.0.0/16, or 10.0.1.5/32 for one address
        group:
          type: string
          title: Security group
          description: The rule applies to everything that is in that group.
          x-reference: aws-security-group
          # A rule can name a group in a peered VPC or another account, but only within the region.
          x-same: [region]

conventions:
  name: cloud_name

let:
  place: ${{ environment.account }}/${{ environment.region }}
  inbound: "${{ has(inputs.inbound) ? size(inputs.inbound) : 0 }}"
  outbound: "${{ has(inputs.outbound) ? size(inputs.outbound) : 0 }}"
  labels:
    app.kubernetes.io/managed-by: countersign
    countersign/team: ${{ team.name }}
    countersign/environment: ${{ environment.name }}

summary: >-
  ${{ lifecycle.observe ? 'Observes, without changing it, what should be a' : lifecycle.imported ? 'Takes over an existing group, and makes it a' : 'A' }}
  security group, ${{ cloud_name }}, in ${{ environment.vpc }},
  with ${{ inbound }} inbound and ${{ outbound }} outbound rules.

files:
  - source: group.yaml
    path: ${{ environment.name }}/${{ team.name }}/aws-security-group-${{ inputs.name }}.yaml

entries:
  - path: ${{ environment.name }}/${{ team.name }}/kustomization.yaml
    key: [resources]
    add: aws-security-group-${{ inputs.name }}.yaml
    seed: &kustomization
      apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      resources: []
  - path: ${{ environment.name }}/kustomization.yaml
    key: [resources]
    add: ${{ team.name }}
    seed: *kustomization
    keep: true

immutable:
  SecurityGroup: [spec.description]

identities:
  - kind: aws-security-group
    scope: ['${{ environment.partition }}', '${{ environment.account }}', '${{ environment.region }}', '${{ environment.vpc }}']
    name: ${{ cloud_name }}
    ignore_case: true
    label: Security group ${{ cloud_name }} in ${{ environment.vpc }}
  - if: ${{ lifecycle.imported }}
    kind: aws-security-group-id
    scope: ['${{ environment.partition }}', '${{ environment.account }}', '${{ environment.region }}']
    name: ${{ inputs.group_id }}
    label: Security group ${{ inputs.group_id }} in ${{ place }}
    address: arn:${{ environment.partition }}:ec2:${{ environment.region }}:${{ environment.account }}:security-group/${{ inputs.group_id }}

exports:
  cluster_namespace: ${{ team.namespace }}

outputs:
  - label: Group name
    key: security_group_name
    value: ${{ cloud_name }}
  - label: VPC
    key: vpc
    value: ${{ environment.vpc }}
  - label: ID
    key: security_group_id
    reported: true
