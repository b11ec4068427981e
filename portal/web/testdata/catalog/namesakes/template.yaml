title: Namesakes
description: Inputs with the names of the form's own fields.
version: 1

inputs:
  type: object
  required: [name, team, environment, reason]
  properties:
    name: {type: string, title: Name}
    team: {type: string, title: Paged team}
    environment: {type: string, title: Runtime, enum: [node, python]}
    reason: {type: string, title: Alert text}

summary: Alerts for ${{ inputs.name }}.

files:
  - source: map.yaml
    path: ${{ environment.name }}/${{ team.name }}/namesakes-${{ inputs.name }}.yaml
