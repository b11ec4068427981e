title: Auto Scaling group
description: A fleet of identical EC2 instances, of the size and number that you choose, which replaces those that fail.
category: Compute
keywords: [aws, ec2, asg, autoscaling, auto scaling, fleet, workers, instances, spot, crossplane]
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
  private_subnets:
    description: The IDs of subnets that assign no public addresses, with commas between them.
    pattern: ^subnet-[0-9a-f]+( *, *subnet-[0-9a-f]+)*$
  launch_template:
    description: The name of a launch template with an x86-64 image, an encrypted disk, IMDSv2 and a security group.
  aws_provider:
    description: The name of the AWS provider's ClusterProviderConfig for the account.
    default: default

inputs:
  type: object
  required: [name]
  properties:
    name:
      type: string
      title: Name
      description: In AWS a new group gets a suffix, as in report-workers-3f9a1c.
      x-placeholder: report-workers
      maxLength: 63
      pattern: ^[a-z0-9]([a-z0-9-]*[a-z0-9])?$
      x-message: must have only lower-case letters, digits and hyphens, and cannot start or end with a hyphen
      x-immutable: AWS cannot rename a group.
    description:
      type: string
      title: Description
      description: What the group is for. Approvers and your team see this.
      x-multiline: true
    instance_type:
      type: string
      title: Instance type
      description: Changing it later replaces the instances, a few at a time.
      oneOf:
        - {const: t3.small, title: "2 shared CPUs, 2 GiB (t3.small)"}
        - {const: t3.large, title: "2 shared CPUs, 8 GiB (t3.large)"}
        - {const: m7i.large, title: "2 CPUs, 8 GiB (m7i.large)"}
        - {const: m7i.xlarge, title: "4 CPUs, 16 GiB (m7i.xlarge)"}
        - {const: c7i.2xlarge, title: "8 CPUs, 16 GiB (c7i.2xlarge)"}
        - {const: r7i.2xlarge, title: "8 CPUs, 64 GiB (r7i.2xlarge)"}
      default: t3.small
    min_size:
      type: integer
      title: Minimum instances
      description: This many instances run, unless something scales the group up.
      minimum: 0
      maximum: 100
      default: 1
    max_size:
      type: integer
      title: Maximum instances
      minimum: 0
      maximum: 100
      default: 3
    spot:
      type: boolean
      title: Spot instances
      description: Much cheaper, but AWS can take one back at two minutes' notice.
      default: false

# The provider takes over a group that already has the name.
unique_names:
  group: {separator: "-", max_length: 255}

conventions:
  name: cloud_name

let:
  labels:
    app.kubernetes.io/managed-by: countersign
    countersign/team: ${{ team.name }}
    countersign/environment: ${{ environment.name }}

summary: >-
  ${{ lifecycle.observe ? 'Observes, without changing it, what should be an' : lifecycle.imported ? 'Takes over an existing group, and makes it an' : 'An' }}
  Auto Scaling group, ${{ unique_names.group }}, of ${{ inputs.min_size }} to ${{ inputs.max_size }}
  ${{ inputs.spot ? 'spot' : 'on-demand' }} ${{ inputs.instance_type }} instances, from the launch template ${{ environment.launch_template }}.

files:
  - source: group.yaml
    path: ${{ environment.name }}/${{ team.name }}/aws-autoscaling-group-${{ inputs.name }}.yaml

entries:
  - path: ${{ environment.name }}/${{ team.name }}/kustomization.yaml
    key: [resources]
    add: aws-autoscaling-group-${{ inputs.name }}.yaml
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
  - kind: aws-autoscaling-group
    scope: ['${{ environment.partition }}', '${{ environment.account }}', '${{ environment.region }}']
    name: ${{ unique_names.group }}
    label: Auto Scaling group ${{ unique_names.group }} in ${{ environment.account }}/${{ environment.region }}
    ephemeral_data: true

outputs:
  - label: Group name
    key: autoscaling_group
    value: ${{ unique_names.group }}
