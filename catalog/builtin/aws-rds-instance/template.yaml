title: RDS instance
description: A PostgreSQL or MySQL server of your own on Amazon RDS, private, encrypted and backed up.
category: Databases
keywords: [aws, rds, postgres, postgresql, mysql, database, db, server, sql, ack]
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
  rds_subnet_group:
    description: The name of a DB subnet group of private subnets, in the VPC of the security groups.

inputs:
  type: object
  required: [name, security_group]
  properties:
    name:
      type: string
      title: Name
      description: The instance's name.
      x-placeholder: orders
      maxLength: 63
      pattern: ^[a-z][a-z0-9]*(-[a-z0-9]+)*$
      x-message: must start with a letter, and have only lower-case letters and digits with single hyphens between them
      x-immutable: A new name would be a different server.
    description:
      type: string
      title: Description
      description: What the server is for. Approvers and your team see this.
      x-multiline: true
    engine:
      type: string
      title: Engine
      oneOf:
        - {const: postgres, title: PostgreSQL}
        - {const: mysql, title: MySQL}
      default: postgres
      x-immutable: AWS cannot convert a server to another engine.
    postgres_version:
      type: string
      title: PostgreSQL version
      enum: ["15", "16", "17", "18"]
      default: "17"
      x-when: {engine: postgres}
    mysql_version:
      type: string
      title: MySQL version
      enum: ["8.0", "8.4"]
      default: "8.4"
      x-when: {engine: mysql}
    instance_class:
      type: string
      title: Size
      oneOf:
        - {const: db.t4g.small, title: "2 shared CPUs, 2 GiB (db.t4g.small)"}
        - {const: db.t4g.medium, title: "2 shared CPUs, 4 GiB (db.t4g.medium)"}
        - {const: db.m7g.large, title: "2 CPUs, 8 GiB (db.m7g.large)"}
        - {const: db.m7g.xlarge, title: "4 CPUs, 16 GiB (db.m7g.xlarge)"}
        - {const: db.r7g.2xlarge, title: "8 CPUs, 64 GiB (db.r7g.2xlarge)"}
      default: db.t4g.small
    storage_gib:
      type: integer
      title: Storage in GiB
      description: You can increase it later, by at least 10% at a time. It can never shrink.
      minimum: 20
      maximum: 4096
      default: 20
    multi_az:
      type: boolean
      title: Standby in a second zone
      description: Takes over if the first zone fails, and doubles the cost.
      default: false
    security_group:
      type: string
      title: Security group
      description: It decides what may connect to the server. It should allow port 5432 for PostgreSQL, or 3306 for MySQL.
      x-reference: aws-security-group
      x-same: [region, account, vpc]
    backup_days:
      type: integer
      title: Days to keep backups
      minimum: 1
      maximum: 35
      default: 7
      x-advanced: true
    minor_upgrades:
      type: boolean
      title: Automatic minor upgrades
      description: RDS installs fixes in its weekly maintenance window. Turn this off while you move MySQL from 8.0 to 8.4.
      default: true
      x-advanced: true

conventions:
  name: cloud_name

let:
  postgres: ${{ inputs.engine == 'postgres' }}
  engine_version: "${{ postgres ? inputs.postgres_version : inputs.mysql_version }}"
  arn: arn:${{ environment.partition }}:rds:${{ environment.region }}:${{ environment.account }}:db:${{ cloud_name }}
  # From 400 GiB, gp3 storage starts at 12,000 IOPS and 500 MiB/s. Below that, neither can be set.
  striped: ${{ inputs.storage_gib >= 400 }}
  destroyable: ${{ lifecycle.destroy && !lifecycle.observe }}
  labels:
    app.kubernetes.io/managed-by: countersign
    countersign/team: ${{ team.name }}
    countersign/environment: ${{ environment.name }}

summary: >-
  ${{ lifecycle.observe ? 'Observes, without changing it, what should be a' : lifecycle.imported ? 'Takes over an existing instance, and makes it a' : 'A' }}
  private ${{ postgres ? 'PostgreSQL' : 'MySQL' }} ${{ engine_version }} server on RDS, ${{ cloud_name }}:
  ${{ inputs.instance_class }} with ${{ inputs.storage_gib }} GiB, in ${{ inputs.multi_az ? 'two zones' : 'one zone' }}.
  The security group ${{ inputs.security_group.name }} says what may connect.

files:
  - source: instance.yaml
    path: ${{ environment.name }}/${{ team.name }}/aws-rds-instance-${{ inputs.name }}.yaml

entries:
  - path: ${{ environment.name }}/${{ team.name }}/kustomization.yaml
    key: [resources]
    add: aws-rds-instance-${{ inputs.name }}.yaml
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
  DBInstance: [spec.availabilityZone, spec.characterSetName, spec.dbName, spec.kmsKeyID, spec.masterUsername, spec.storageEncrypted]

identities:
  - kind: aws-rds-instance
    scope: ['${{ environment.partition }}', '${{ environment.account }}', '${{ environment.region }}']
    name: ${{ cloud_name }}
    ignore_case: true
    label: RDS instance ${{ cloud_name }} in ${{ environment.account }}/${{ environment.region }}
    address: ${{ arn }}
    holds_data: true

exports:
  arn: ${{ arn }}

outputs:
  - label: Instance ARN
    key: instance_arn
    value: ${{ arn }}
  - if: ${{ !lifecycle.imported }}
    label: Administrator
    key: administrator
    value: dbadmin
  - label: Endpoint
    key: instance_host
    reported: true
  - label: Port
    key: instance_port
    reported: true
  - label: Secret's ARN
    key: secret_arn
    reported: true
