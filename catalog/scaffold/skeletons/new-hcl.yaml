[[template "head" .]]
[[template "example-inputs" .]]
let:
  # The team is not in the folder, so that a transfer moves no state.
  dir: terraform/${{ environment.name }}/[[.Name]]/${{ inputs.name }}

files:
  - source: main.tf
    path: ${{ dir }}/main.tf

projects:
  - dir: ${{ dir }}
