title: S3 bucket
description: A private, encrypted Amazon S3 bucket that keeps old versions of its objects.
category: Storage
keywords: [aws, s3, bucket, objects, files, uploads, blob, ack]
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
      description: Unique among all of AWS's customers, so include your company and the environment.
      x-placeholder: example-receipts-dev
      minLength: 3
      maxLength: 63
      pattern: ^[a-z0-9]([a-z0-9-]*[a-z0-9])?$
      x-message: must have only lower-case letters, digits and hyphens, and cannot start or end with a hyphen
      not:
        pattern: ^(xn--|sthree-|amzn-s3-demo-)|(-s3alias|--ol-s3|--x-s3|--table-s3|-an)$
        x-message: starts or ends in a way that S3 reserves. Choose another
      x-immutable: AWS cannot rename a bucket.
    description:
      type: string
      title: Description
      description: What the bucket is for. Approvers and your team see this.
      x-multiline: true
    versioning:
      type: boolean
      title: Keep old versions
      description: An object that is overwritten or deleted can be brought back.
      default: true
    old_version_days:
      type: integer
      title: Days to keep old versions
      description: Old versions are deleted after this many days. Leave it empty to keep them forever.
      minimum: 1
      maximum: 3650
      x-when: {versioning: true}
    expire_days:
      type: integer
      title: Days to keep objects
      description: Each object is deleted this many days after it was written. Leave it empty to keep objects forever.
      minimum: 1
      maximum: 3650

conventions:
  name: cloud_name

let:
  arn: arn:${{ environment.partition }}:s3:::${{ cloud_name }}
  labels:
    app.kubernetes.io/managed-by: countersign
    countersign/team: ${{ team.name }}
    countersign/environment: ${{ environment.name }}

summary: >-
  ${{ lifecycle.observe ? 'Observes, without changing it, what should be a' : lifecycle.imported ? 'Takes over an existing bucket, and makes it a' : 'A' }}
  private, encrypted S3 bucket, ${{ cloud_name }}, in account ${{ environment.account }}.
  ${{ !inputs.versioning ? 'It keeps no old versions.' : has(inputs.old_version_days) ? 'It keeps old versions for ' + string(inputs.old_version_days) + ' days.' : 'It keeps old versions.' }}
  ${{ has(inputs.expire_days) ? 'Objects are deleted after ' + string(inputs.expire_days) + ' days.' : '' }}

files:
  - source: bucket.yaml
    path: ${{ environment.name }}/${{ team.name }}/aws-s3-bucket-${{ inputs.name }}.yaml

entries:
  - path: ${{ environment.name }}/${{ team.name }}/kustomization.yaml
    key: [resources]
    add: aws-s3-bucket-${{ inputs.name }}.yaml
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
  Bucket: [spec.createBucketConfiguration, spec.namespace, spec.objectLockEnabledForBucket]

identities:
  - kind: aws-s3-bucket
    scope: ['${{ environment.partition }}']
    name: ${{ cloud_name }}
    label: S3 bucket ${{ cloud_name }}
    address: ${{ arn }}
    holds_data: true

exports:
  arn: ${{ arn }}

outputs:
  - label: Bucket
    key: bucket
    value: s3://${{ cloud_name }}
    strip_prefix: s3://
  - label: Bucket ARN
    key: bucket_arn
    value: ${{ arn }}
