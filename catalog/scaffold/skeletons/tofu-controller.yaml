[[if .Source.URL -]]
## Managed by Countersign. To change it, make a request in the portal.
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata:
  name: [[.Name]]-${{ inputs.name }}
  namespace: ${{ team.namespace }}
[[- template "labels"]]
spec:
  interval: 24h
  url: [[quote .Source.URL]]
  ref:
    [[if .IsCommit]]commit[[else]]tag[[end]]: [[quote .Source.Ref]]
---
# The controller needs the source to finish a deletion, so this object goes a step earlier.
$if: ${{ !lifecycle.removing }}
[[else -]]
## Managed by Countersign. To change it, make a request in the portal.
[[end -]]
apiVersion: infra.contrib.fluxcd.io/v1alpha2
kind: Terraform
metadata:
  name: [[.Name]]-${{ inputs.name }}
  namespace: ${{ team.namespace }}
[[- template "labels"]]
spec:
  interval: 10m
  # Each plan waits to be approved in the portal, since a changed variable can replace a database.
  approvePlan: ${{ inputs.?approved_plan.orValue('') }}
  storeReadablePlan: human
  destroyResourcesOnDeletion: [[if .HoldsData]]${{ lifecycle.destroy }}[[else]]true[[end]]
  sourceRef:
    kind: GitRepository
[[- if .Source.URL]]
    name: [[.Name]]-${{ inputs.name }}
[[- else]]
    name: flux-system
    namespace: flux-system
[[- end]]
  path: [[quote .Source.Dir]]
[[- if .Arguments]]
  ## Inline, so that a destroy still has them.
  vars:
[[- range .Arguments]]
    - name: [[quote .Name]]
[[- if .If]]
      $if: ${{ [[.If]] }}
[[- end]]
      value: [[quote (print "${{ " .Value " }}")]]
[[- end]]
[[- end]]
[[- if .Secrets]]
  varsFrom:
    - kind: Secret
      name: ${{ inputs.name }}-inputs
[[- end]]
  writeOutputsToSecret:
    name: [[.Name]]-${{ inputs.name }}-outputs
