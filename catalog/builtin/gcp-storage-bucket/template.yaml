title: Cloud Storage bucket
description: A private Google Cloud Storage bucket that keeps old versions of its objects.
category: Storage
keywords: [gcp, google, gcs, cloud storage, bucket, objects, files, uploads, blob, config connector]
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
      description: Include your company and the environment. In Google Cloud a new bucket also gets a suffix, such as -3f9a1c.
      x-placeholder: example-receipts-dev
      minLength: 3
      maxLength: 63
      pattern: ^[a-z0-9]([a-z0-9-]*[a-z0-9])?$
      x-message: must have only lower-case letters, digits and hyphens, and cannot start or end with a hyphen
      not:
        pattern: ^goog|g[o0]{2}g[l1]e
        x-message: cannot start with goog or hold the word google, which Google reserves
      x-immutable: Google Cloud cannot rename a bucket.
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

# Config Connector takes over a bucket that already has the name, even one in another project.
unique_names:
  bucket: {separator: "-", max_length: 63}

conventions:
  name: cloud_name

let:
  labels:
    app.kubernetes.io/managed-by: countersign
    countersign/team: ${{ team.name }}
    countersign/environment: ${{ environment.name }}
    # Only labels without a slash reach Google Cloud, which allows no capitals or dots in them.
    team: ${{ team.name.lowerAscii().replace('.', '_') }}
    environment: ${{ environment.name.lowerAscii().replace('.', '_') }}
    managed-by: countersign

summary: >-
  ${{ lifecycle.imported ? 'Takes over an existing bucket, and makes it a' : 'A' }}
  private Cloud Storage bucket, ${{ unique_names.bucket }}, in the project ${{ environment.gcp_project }}.
  ${{ !inputs.versioning ? 'It keeps no old versions.' : has(inputs.old_version_days) ? 'It keeps old versions for ' + string(inputs.old_version_days) + ' days.' : 'It keeps old versions.' }}
  ${{ has(inputs.expire_days) ? 'Objects are deleted after ' + string(inputs.expire_days) + ' days.' : '' }}

files:
  - source: bucket.yaml
    path: ${{ environment.name }}/${{ team.name }}/gcp-storage-bucket-${{ inputs.name }}.yaml

entries:
  - path: ${{ environment.name }}/${{ team.name }}/kustomization.yaml
    key: [resources]
    add: gcp-storage-bucket-${{ inputs.name }}.yaml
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
  StorageBucket: [spec.location]

identities:
  - kind: gcp-storage-bucket
    scope: []
    name: ${{ unique_names.bucket }}
    label: Cloud Storage bucket ${{ unique_names.bucket }}
    address: gs://${{ unique_names.bucket }}
    holds_data: true

exports:
  url: gs://${{ unique_names.bucket }}

outputs:
  - label: Bucket
    key: bucket
    value: gs://${{ unique_names.bucket }}
    strip_prefix: gs://
