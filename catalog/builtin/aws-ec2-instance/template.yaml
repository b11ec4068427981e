title: Temporary EC2 instance
description: A private virtual machine for a few hours or days. It is terminated, with its disk, when its lifetime ends.
category: Compute
keywords: [aws, ec2, instance, vm, virtual machine, server, temporary, bastion, debug, ack]
version: 2
lifetime: {default: 8h}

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
  ec2_image:
    description: The ID of an x86-64 AMI that runs the SSM agent.
    pattern: ^ami-[0-9a-f]+$
  ec2_root_device:
    description: The name of that AMI's root device.
    default: /dev/xvda
  ec2_instance_profile:
    description: The name of an instance profile that allows Session Manager and nothing more.

inputs:
  type: object
  required: [name, instance_id, security_group]
  properties:
    name:
      type: string
      title: Name
      description: Shown as the instance's name in AWS.
      x-placeholder: orders-debug
      maxLength: 63
      pattern: ^[a-z0-9]([a-z0-9-]*[a-z0-9])?$
      x-message: must have only lower-case letters, digits and hyphens, and cannot start or end with a hyphen
      x-immutable: A new name would be a different instance.
    instance_id:
      type: string
      title: Instance ID
      description: The ID of the instance to import.
      x-placeholder: i-0123456789abcdef0
      pattern: ^i-[0-9a-f]{8,17}$
      x-message: must be an ID such as i-0123456789abcdef0
      x-import: true
      x-immutable: Another ID would be a different instance.
    ebs_optimized:
      type: boolean
      title: EBS-optimized
      description: Enter the instance's current value. The command aws ec2 describe-instances shows it as EbsOptimized.
      default: false
      x-import: true
    description:
      type: string
      title: Description
      description: What the instance is for. Approvers and your team see this.
      x-multiline: true
    instance_type:
      type: string
      title: Size
      oneOf:
        - {const: t3.small, title: "2 shared CPUs, 2 GiB (t3.small)"}
        - {const: t3.large, title: "2 shared CPUs, 8 GiB (t3.large)"}
        - {const: m7i.large, title: "2 CPUs, 8 GiB (m7i.large)"}
        - {const: m7i.xlarge, title: "4 CPUs, 16 GiB (m7i.xlarge)"}
        - {const: c7i.2xlarge, title: "8 CPUs, 16 GiB (c7i.2xlarge)"}
        - {const: r7i.2xlarge, title: "8 CPUs, 64 GiB (r7i.2xlarge)"}
      default: t3.small
      x-immutable: A running instance cannot be resized.
    disk_gib:
      type: integer
      title: Disk in GiB
      description: Scratch space. It is destroyed with the instance.
      minimum: 8
      maximum: 500
      default: 30
      x-immutable: The controller sets the disk only at launch.
    security_group:
      type: string
      title: Security group
      description: Session Manager needs it to allow outbound port 443.
      x-reference: aws-security-group
      x-same: [region, account, vpc]
      x-immutable: It is set at launch. Edit the group's rules instead.
    # The controller's Instance has no reference to a SecurityGroup, and AWS chooses the ID.
    security_group_id:
      type: string
      title: Security group's ID
      description: Find it in the AWS console, under EC2, Security Groups.
      x-from: {reference: security_group, identity: aws-security-group-id, kind: SecurityGroup, output: ID}
      x-placeholder: sg-0123456789abcdef0
      pattern: ^sg-[0-9a-f]{8,17}$
      x-message: must be an ID such as sg-0123456789abcdef0
      x-immutable: It is set at launch. Edit the group's rules instead.

conventions:
  name: cloud_name

let:
  # Only an instance that the portal launched is known to hold nothing but scratch data.
  terminates: ${{ !lifecycle.imported || lifecycle.destroy && !lifecycle.observe }}
  labels:
    app.kubernetes.io/managed-by: countersign
    countersign/team: ${{ team.name }}
    countersign/environment: ${{ environment.name }}

summary: >-
  ${{ lifecycle.observe ? 'Observes, without changing it, what should be a' : lifecycle.imported ? 'Takes over an existing instance, and makes it a' : 'A' }}
  temporary ${{ inputs.instance_type }} instance, ${{ cloud_name }}, in the security group ${{ inputs.security_group_id }},
  picked as ${{ inputs.security_group.name }}.
  ${{ lifecycle.imported ? '' : 'Its disk is destroyed with it.' }}

files:
  - source: instance.yaml
    path: ${{ environment.name }}/${{ team.name }}/aws-ec2-instance-${{ inputs.name }}.yaml

entries:
  - path: ${{ environment.name }}/${{ team.name }}/kustomization.yaml
    key: [resources]
    add: aws-ec2-instance-${{ inputs.name }}.yaml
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
  - if: ${{ lifecycle.imported }}
    kind: aws-ec2-instance
    scope: &scope ['${{ environment.partition }}', '${{ environment.account }}', '${{ environment.region }}']
    name: ${{ inputs.instance_id }}
    label: EC2 instance ${{ inputs.instance_id }} in ${{ environment.account }}/${{ environment.region }}
    address: arn:${{ environment.partition }}:ec2:${{ environment.region }}:${{ environment.account }}:instance/${{ inputs.instance_id }}
    holds_data: true
  - if: ${{ !lifecycle.imported }}
    kind: aws-ec2-disk
    scope: ['${{ environment.name }}']
    name: ${{ cloud_name }}
    label: Disk of EC2 instance ${{ cloud_name }}
    ephemeral_data: true

uses:
  - kind: aws-security-group-id
    scope: *scope
    name: ${{ inputs.security_group_id }}
    label: Security group ${{ inputs.security_group_id }}
    field: security_group_id
    access: member

outputs:
  - label: To open a shell, with the ID from the status
    key: shell_command
    value: aws ssm start-session --region ${{ environment.region }} --target ${{ inputs.?instance_id.orValue('ID') }}
    env: false
  - label: ID
    key: instance_id
    reported: true
