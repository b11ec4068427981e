## Managed by Countersign. To change it, make a request in the portal.
apiVersion: source.toolkit.fluxcd.io/v1
kind: ${{ source_kind }}
metadata:
  name: ${{ source }}
  namespace: ${{ team.namespace }}
  labels: ${{ labels }}
  annotations:
    kustomize.toolkit.fluxcd.io/substitute: disabled
spec:
  interval: 24h
  url: ${{ inputs.url }}
  ref:
    commit: {$if: '${{ !oci }}', $then: '${{ inputs.revision }}'}
    digest: {$if: '${{ oci }}', $then: '${{ inputs.revision }}'}
  secretRef:
    # Without a list of sources, a request could send the credential to any host.
    $if: ${{ has(environment.tofu_source_secret) && has(environment.tofu_sources) }}
    name: ${{ environment.tofu_source_secret }}
---
# The controller needs the source to finish a deletion, so this object goes a step earlier.
$if: ${{ !lifecycle.removing }}
apiVersion: infra.contrib.fluxcd.io/v1alpha2
kind: Terraform
metadata:
  name: ${{ inputs.name }}
  namespace: ${{ team.namespace }}
  labels: ${{ labels }}
  annotations:
    kubernetes.io/description: ${{ inputs.description }}
    kustomize.toolkit.fluxcd.io/substitute: disabled
spec:
  interval: ${{ string(inputs.interval_minutes) }}m
  sourceRef:
    kind: ${{ source_kind }}
    name: ${{ source }}
  path: ${{ inputs.path }}
  serviceAccountName: ${{ environment.tofu_runner }}
  approvePlan: >-
    ${{ inputs.mode == 'auto' ? 'auto' : inputs.mode == 'drift' ? 'disable' : inputs.?approved_plan.orValue('') }}
  storeReadablePlan: human
  destroyResourcesOnDeletion: ${{ lifecycle.destroy }}
  ## Inline, so that a destroy still has them.
  vars:
    - $for: "${{ has(inputs.variables) ? keys(inputs.variables) : [] }}"
      $as: key
      $do: {name: '${{ key }}', value: '${{ inputs.variables[key] }}'}
    - $for: "${{ has(inputs.list_variables) ? keys(inputs.list_variables) : [] }}"
      $as: key
      $do: {name: '${{ key }}', value: '${{ inputs.list_variables[key] }}'}
    - $for: "${{ has(inputs.map_variables) ? keys(inputs.map_variables) : [] }}"
      $as: key
      $do: {name: '${{ key }}', value: '${{ inputs.map_variables[key] }}'}
  writeOutputsToSecret:
    name: ${{ secret }}
