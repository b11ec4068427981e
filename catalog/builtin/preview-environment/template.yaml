title: Preview environment
description: Runs one pull request's build at its own address, with a throwaway bucket, queue and database. It expires.
category: Environments
keywords: [preview, review app, pull request, merge request, pr, ephemeral, temporary, ci, helm, flux, argo cd, argocd]
version: 2
lifetime: {default: 3d}

variables:
  preview_engine:
    description: What installs previews, flux or argocd.
    default: flux
    pattern: ^(flux|argocd)$
  preview_domain:
    description: The domain under which each preview gets a host, such as preview.dev.example.com.
    pattern: ^[a-z0-9-]+(\.[a-z0-9-]+)+$
  preview_ingress_class:
    description: The class of an ingress controller that only the company can reach.
    default: internal
  image_registry:
    description: The registry whose images are called REGISTRY/TEAM/APPLICATION, without https:// or a final slash.
    pattern: ^[a-z0-9.-]+(:[0-9]+)?(/[a-z0-9._-]+)*$
  chart_repository:
    description: The oci:// or https:// address at which the charts of deploy/charts are published.
    pattern: ^(oci|https)://\S*[^/\s]$
  flux_chart_source:
    description: Flux's HelmRepository for chart_repository, as NAMESPACE/NAME.
    default: flux-system/charts
    pattern: ^[a-z0-9-]+/[a-z0-9.-]+$
  argocd_namespace:
    description: The namespace of Argo CD's Applications.
    default: argocd
  account:
    description: The 12-digit ID of the AWS account.
    pattern: ^[0-9]{12}$
  partition:
    description: The AWS partition, such as aws or aws-cn.
    default: aws
  region:
    description: The AWS region, such as eu-west-1.
    pattern: ^[a-z]+(-[a-z0-9]+)+$
  oidc_provider:
    description: The host and path of the cluster's OIDC issuer, without https:// or a final slash.
    pattern: ^[^:/\s]+(/[^/\s]+)*$
  permissions_boundary:
    description: The ARN of the managed policy that bounds every requested role.
    pattern: ^arn:[^:]+:iam::[^:]+:policy/\S+$
  postgres_provider:
    description: The name of provider-sql's ClusterProviderConfig for the server.
  postgres_server:
    description: A name for the server. Environments that share one must give the same name.
    default: ""

inputs:
  type: object
  required: [name, pull_request, image_tag]
  properties:
    name:
      type: string
      title: Name
      description: The first part of its address. Use the application's name, then -pr- and the number.
      x-placeholder: shop-pr-42
      maxLength: 40
      pattern: ^[a-z0-9]([a-z0-9-]*[a-z0-9])?$
      x-message: must have only lower-case letters, digits and hyphens, and cannot start or end with a hyphen
      x-immutable: A new name would be a different preview.
    pull_request:
      type: integer
      title: Pull request
      description: The number of the pull or merge request.
      x-placeholder: "42"
      minimum: 1
      maximum: 999999999
      x-immutable: Each pull request has a preview of its own.
    image_tag:
      type: string
      title: Image tag
      description: The build to run, such as its commit's SHA.
      x-placeholder: 3f2c9ab
      x-code: true
      pattern: ^[A-Za-z0-9_][A-Za-z0-9._-]{0,127}$
      x-message: must be the tag alone, without the image's name, in at most 128 letters, digits, dots, hyphens and underscores
    size:
      type: string
      title: Size
      oneOf:
        - {const: small, title: "Small: one pod, 512 MiB"}
        - {const: medium, title: "Medium: two pods, 1 GiB each"}
        - {const: large, title: "Large: three pods, 4 GiB each"}
      default: small
    bucket:
      type: boolean
      title: Bucket
      description: An empty S3 bucket, destroyed with the preview or when you turn this off.
      default: false
    queue:
      type: boolean
      title: Queue
      description: An empty SQS queue, destroyed with the preview or when you turn this off.
      default: false
    database:
      type: boolean
      title: Database
      description: An empty PostgreSQL database, destroyed with the preview or when you turn this off.
      default: false
    application:
      type: string
      title: Application
      description: The image's name in your team's part of the registry. You need it only if the preview's name does not start with it.
      x-placeholder: shop
      maxLength: 63
      pattern: ^[a-z0-9]([a-z0-9-]*[a-z0-9])?$
      x-message: must have only lower-case letters, digits and hyphens, and cannot start or end with a hyphen
      x-advanced: true

# The suffix follows from the team. So a preview takes over nothing that exists, and never meets what another team's
# preview of the same name has left. Helm allows 53 characters for a release, and preview- takes eight.
unique_names:
  release: {separator: "-", max_length: 45}

conventions:
  name: cloud_name
  tags:
    - {kind: HelmRelease, path: spec.values.tags, cloud: aws}
    - {kind: Application, path: spec.source.helm.valuesObject.tags, cloud: aws}

let:
  flux: ${{ environment.preview_engine == 'flux' }}
  release: preview-${{ unique_names.release }}
  image: >-
    ${{ environment.image_registry }}/${{ team.name }}/${{ inputs.?application.orValue(regex.replace(inputs.name, '(-[pm]r)?-[0-9]+$', '')) }}
  host: ${{ inputs.name }}.${{ environment.preview_domain }}
  uses_aws: ${{ inputs.bucket || inputs.queue }}
  # A bucket can outlast its preview, so no other team may arrive at its name. The length tells a-b and c from a and b-c.
  bucket: preview-${{ environment.account }}-${{ team.name.lowerAscii().replace('_', '-') }}-${{ inputs.name }}-${{ string(size(team.name)) }}
  database: ${{ release.replace('-', '_') }}
  secret: ${{ release }}-user-postgres
  server: >-
    ${{ has(environment.postgres_server) ? environment.postgres_server
    : environment.name + '/' + environment.postgres_provider }}
  parts: "${{ (inputs.bucket ? ['a bucket'] : []) + (inputs.queue ? ['a queue'] : []) + (inputs.database ? ['a database'] : []) }}"
  chart_version: 0.2.0
  labels:
    app.kubernetes.io/managed-by: countersign
    countersign/team: ${{ team.name }}
    countersign/environment: ${{ environment.name }}
  helm_action:
    disableTakeOwnership: true
    remediation:
      retries: 3
  values:
    global:
      environment: ${{ environment.name }}
    team: ${{ team.name }}
    pullRequest: ${{ string(inputs.pull_request) }}
    image:
      repository: ${{ image }}
      tag: ${{ inputs.image_tag }}
    size: ${{ inputs.size }}
    ingress:
      className: ${{ environment.preview_ingress_class }}
      host: ${{ host }}
    aws:
      $if: ${{ uses_aws }}
      partition: ${{ environment.partition }}
      account: ${{ environment.account }}
      region: ${{ environment.region }}
      oidcProvider: ${{ environment.oidc_provider }}
      permissionsBoundary: ${{ environment.permissions_boundary }}
    bucket:
      $if: ${{ inputs.bucket }}
      enabled: true
      name: ${{ bucket }}
    queue:
      $if: ${{ inputs.queue }}
      enabled: true
    database:
      $if: ${{ inputs.database }}
      enabled: true
      name: ${{ database }}
      team: ${{ team.name }}
      environment: ${{ environment.name }}
      providerConfig: ${{ environment.postgres_provider }}

summary: >-
  A ${{ inputs.size }} preview of pull request ${{ inputs.pull_request }}, running ${{ image }}:${{ inputs.image_tag }} at ${{ host }}.
  ${{ size(parts) == 0 ? '' : 'It has ' + parts.join(' and ') + ' of its own, whose data is destroyed with it.' }}
  ${{ uses_aws ? 'Its IAM role reaches nothing else.' : '' }}

files:
  - source: release.yaml
    path: ${{ environment.name }}/${{ team.name }}/preview-environment-${{ inputs.name }}.yaml

entries:
  - path: ${{ environment.name }}/${{ team.name }}/kustomization.yaml
    key: [resources]
    add: preview-environment-${{ inputs.name }}.yaml
    seed: &kustomization
      apiVersion: kustomize.config.k8s.io/v1beta1
      kind: Kustomization
      resources: []
  - path: ${{ environment.name }}/kustomization.yaml
    key: [resources]
    add: ${{ team.name }}
    seed: *kustomization
    keep: true

# The chart makes these.
identities:
  - kind: preview-host
    scope: []
    name: ${{ host }}
    label: The address ${{ host }}
    address: https://${{ host }}
  - if: ${{ uses_aws }}
    kind: aws-iam-role
    scope: ['${{ environment.partition }}', '${{ environment.account }}']
    name: ${{ release }}
    ignore_case: true
    label: IAM role ${{ release }} in ${{ environment.account }}
    address: arn:${{ environment.partition }}:iam::${{ environment.account }}:role/${{ release }}
  - if: ${{ inputs.bucket }}
    kind: aws-s3-bucket
    scope: ['${{ environment.partition }}']
    name: ${{ bucket }}
    label: S3 bucket ${{ bucket }}
    address: arn:${{ environment.partition }}:s3:::${{ bucket }}
    ephemeral_data: true
  - if: ${{ inputs.queue }}
    kind: aws-sqs-queue
    scope: ['${{ environment.partition }}', '${{ environment.account }}', '${{ environment.region }}']
    name: ${{ release }}
    label: SQS queue ${{ release }} in ${{ environment.account }}/${{ environment.region }}
    address: arn:${{ environment.partition }}:sqs:${{ environment.region }}:${{ environment.account }}:${{ release }}
    ephemeral_data: true
  - if: ${{ inputs.database }}
    kind: postgres-database
    scope: ['${{ server }}']
    name: ${{ database }}
    label: PostgreSQL database ${{ database }} on ${{ server }}
    ephemeral_data: true
  - if: ${{ inputs.database }}
    kind: postgres-role
    scope: ['${{ server }}']
    name: ${{ database }}_user
    label: PostgreSQL user ${{ database }}_user on ${{ server }}
  # The provider writes this Secret, so no other resource may.
  - if: ${{ inputs.database }}
    kind: kubernetes
    scope: ['${{ environment.name }}', "", Secret, '${{ team.namespace }}']
    name: ${{ secret }}
    label: Kubernetes Secret ${{ team.namespace }}/${{ secret }} in ${{ environment.name }}

# A release counts as healthy without looking at these.
status:
  - {if: '${{ uses_aws }}', apiVersion: iam.services.k8s.aws/v1alpha1, kind: Role, namespace: '${{ team.namespace }}', name: '${{ release }}'}
  - {if: '${{ inputs.bucket }}', apiVersion: s3.services.k8s.aws/v1alpha1, kind: Bucket, namespace: '${{ team.namespace }}', name: '${{ release }}'}
  - {if: '${{ inputs.queue }}', apiVersion: sqs.services.k8s.aws/v1alpha1, kind: Queue, namespace: '${{ team.namespace }}', name: '${{ release }}'}
  - {if: '${{ inputs.database }}', apiVersion: postgresql.sql.m.crossplane.io/v1alpha1, kind: Database, namespace: '${{ team.namespace }}', name: '${{ release }}'}

exports:
  url: https://${{ host }}

outputs:
  - label: URL
    key: url
    value: https://${{ host }}
  - if: ${{ inputs.bucket }}
    label: Bucket
    key: bucket
    value: s3://${{ bucket }}
    strip_prefix: s3://
  - if: ${{ inputs.queue }}
    label: Queue
    key: queue_name
    value: ${{ release }}
  - if: ${{ inputs.database }}
    label: Database Secret
    key: database_secret
    value: ${{ secret }}
    secret_keys: {database_host: endpoint, database_port: port, database_user: username, database_password: password}
