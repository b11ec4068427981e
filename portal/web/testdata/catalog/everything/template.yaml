title: Everything
description: One field of each kind.
category: Tests
version: 1

inputs:
  type: object
  required: [name]
  x-question: Who owns it
  oneOf:
    - required: [person]
    - required: [account]
  properties:
    name: {type: string, title: Name, pattern: "^[a-z-]+$", x-immutable: It cannot be renamed.}
    notes: {type: string, title: Notes, x-multiline: true}
    person: {type: string, title: Person}
    account: {type: string, title: Account, pattern: "^[0-9]{12}$"}
    replicas: {type: integer, title: Replicas, minimum: 1, default: 2}
    ratio: {type: number, title: Ratio}
    encrypted: {type: boolean, title: Encrypted, default: true}
    key_id: {type: string, title: Key, x-when: {encrypted: true}}
    public: {type: boolean, title: Public}
    size: {type: string, title: Size, enum: [small, large], default: small}
    port: {type: integer, title: Port, enum: [80, 443, 5432, 6379, 8080]}
    zones: {type: array, title: Zones, items: {type: string, enum: [a, b, c]}, default: [a]}
    hosts: {type: array, title: Hosts, items: {type: string, title: Host, pattern: "^[^!]*$"}}
    labels: {type: object, title: Labels, additionalProperties: {type: string, maxLength: 10}}
    backup:
      type: object
      title: Backup
      required: [bucket]
      properties:
        bucket: {type: string, title: Bucket}
        days: {type: integer, title: Days, default: 7}
    rules:
      type: array
      title: Rules
      maxItems: 3
      items:
        type: object
        title: Rule
        required: [ports]
        properties:
          allow: {type: boolean, title: Allow, default: true}
          ports: {type: array, title: Ports, items: {type: integer, title: Port}}
          headers: {type: object, title: Headers, additionalProperties: {type: string}}
    timeout: {type: integer, title: Timeout, default: 30, x-advanced: true}

summary: Everything about ${{ inputs.name }}.

files:
  - source: map.yaml
    path: ${{ environment.name }}/${{ team.name }}/everything-${{ inputs.name }}.yaml
