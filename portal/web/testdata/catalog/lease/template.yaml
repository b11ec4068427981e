title: Lease
description: Expires by default, and can be imported by an id.
category: Tests
version: 1
lifetime: {default: 7d}

inputs:
  type: object
  required: [name, lease_id]
  dependentRequired:
    user: [password_secret]
    password_secret: [user]
  properties:
    name: {type: string, title: Name}
    user: {type: string, title: User}
    password_secret: {type: string, title: Secret}
    lease_id: {type: string, title: Lease ID, x-import: true}
    renewing: {type: boolean, title: Renewing, default: true, x-import: true}

files:
  - source: map.yaml
    path: ${{ environment.name }}/${{ team.name }}/lease-${{ inputs.name }}.yaml
