title: AWS account access
description: Lets you sign in to your team's AWS account through IAM Identity Center for a few hours or days. It expires.
category: Access
keywords: [aws, sso, identity center, permission set, console, temporary, just in time, jit, person, terraform, opentofu]
version: 1
lifetime: {default: 4h, max: 7d}

variables:
  account:
    description: The 12-digit ID of the AWS account.
    pattern: ^[0-9]{12}$
  region:
    description: The AWS region, such as eu-west-1.
    pattern: ^[a-z]+(-[a-z0-9]+)+$
  state_bucket:
    description: The S3 bucket that holds Terraform's state, in the same region.
  aws_provider_version:
    description: The exact version of the AWS provider.
    default: 6.46.0
    pattern: ^[0-9]+\.[0-9]+\.[0-9]+$
  identity_center_account:
    description: The 12-digit ID of the AWS account that administers IAM Identity Center.
    pattern: ^[0-9]{12}$
  identity_center_region:
    description: The region of IAM Identity Center, if it is not the environment's.
    pattern: ^[a-z]+(-[a-z0-9]+)+$
    default: ""
  identity_center_role:
    description: The ARN of a role in that account for Terraform to assume, if its own credentials are for another.
    default: ""
    pattern: ^arn:[^:]+:iam::[0-9]{12}:role/\S+$
  identity_center_user_claim:
    description: The claim that is a person's user name in IAM Identity Center, email or sub.
    default: email
    pattern: ^(email|sub)$
  identity_center_user_prefix:
    description: What comes before that claim in the user name.
    default: ""
    pattern: ^[!-~]+$
  permission_set_arns:
    description: A NAME=ARN pair for each of the permission sets that the list permission_sets offers.
    pattern: ^([\w+.@-]+=arn:[^,=\s]+(, *|$))+$

inputs:
  type: object
  required: [name, permission_set]
  properties:
    name:
      type: string
      title: Name
      description: A name for this grant. It does not decide who gets the access, which is always you.
      x-placeholder: debug-checkout
      maxLength: 48
      pattern: ^[a-z0-9]([a-z0-9-]*[a-z0-9])?$
      x-message: must have only lower-case letters, digits and hyphens, and cannot start or end with a hyphen
    permission_set:
      type: string
      title: Permission set
      description: What you can do in the account. Choose the least that you need.
      x-choices: ${{ environment.permission_sets }}
      x-immutable: Another permission set is another grant. Request new access instead.

conventions:
  name: none

let:
  user: >-
    ${{ environment.identity_center_user_prefix
    + (environment.identity_center_user_claim == 'email' ? requester.email : requester.subject) }}
  pairs: ${{ environment.permission_set_arns.split(',').map(pair, pair.trim().split('=')) }}
  arns: ${{ pairs.filter(pair, pair[0] == inputs.permission_set).map(pair, pair[1]) }}
  dir: terraform/${{ environment.name }}/account-access-${{ inputs.name }}
  project: ${{ environment.name }}-account-access-${{ inputs.name }}

summary: >-
  Lets ${{ requester.?email.orValue(user) }} sign in to the AWS account ${{ environment.account }}
  (team ${{ team.name }}, ${{ environment.name }}) with the permission set ${{ inputs.permission_set }}.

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

# AWS keeps one assignment for these three. If two resources shared it, the first to expire would end both.
identities:
  - kind: aws-account-assignment
    scope: ['${{ environment.account }}', '${{ inputs.permission_set }}']
    name: ${{ user }}
    ignore_case: true
    label: The permission set ${{ inputs.permission_set }} of ${{ user }} in ${{ environment.account }}

outputs:
  - {label: User, key: user, value: '${{ user }}', env: false}
  - {label: Account, key: account, value: '${{ environment.account }}', env: false}
  - {label: Permission set, key: permission_set, value: '${{ inputs.permission_set }}', env: false}
