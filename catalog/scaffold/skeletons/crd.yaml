[[template "head" .]]
[[- if eq .Family "ack"]]
variables:
  region:
    description: The AWS region, such as eu-west-1.
[[else if eq .Family "kcc"]]
variables:
  gcp_project:
    description: The ID of the Google Cloud project.
[[else if eq .Family "crossplane"]]
variables:
  provider_config:
    description: The name of the provider's configuration.
    default: default
[[end]]
inputs:
[[.Inputs]]

summary: The [[.Kind]] ${{ inputs.name }}.

[[template "manifest-file" .]]
[[- if .Family]]
identities:
  - kind: [[.Group]]-[[.Kind]]
    scope: ['${{ environment.name }}']
    name: ${{ inputs.name }}
    label: [[.Kind]] ${{ inputs.name }} in ${{ environment.name }}
[[- if .HoldsData]]
    holds_data: true
[[- end]]
[[end -]]
