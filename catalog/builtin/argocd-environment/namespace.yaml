## Managed by Countersign. To change it, make a request in the portal.
# A List, so that only the Application is watched: a namespace that is kept would never be seen to go.
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: Namespace
    metadata:
      name: ${{ place }}
      labels:
        pod-security.kubernetes.io/enforce: baseline
      annotations:
        kubernetes.io/description: ${{ inputs.description }}
        kustomize.toolkit.fluxcd.io/substitute: disabled
        argocd.argoproj.io/sync-options: {$if: '${{ !lifecycle.destroy }}', $then: '${{ protection }}'}
  - apiVersion: v1
    kind: ResourceQuota
    metadata:
      name: countersign
      namespace: ${{ place }}
      annotations:
        kustomize.toolkit.fluxcd.io/substitute: disabled
    spec:
      hard:
        requests.cpu: ${{ string(inputs.cpus) }}
        requests.memory: ${{ inputs.cpus * 4 }}Gi
        ## Either would open the environment to the outside.
        services.loadbalancers: "0"
        services.nodeports: "0"
  - apiVersion: v1
    kind: LimitRange
    metadata:
      name: countersign
      namespace: ${{ place }}
      annotations:
        kustomize.toolkit.fluxcd.io/substitute: disabled
    spec:
      ## Under a quota, a pod that requests nothing would be refused.
      limits:
        - type: Container
          defaultRequest:
            cpu: 100m
            memory: 128Mi
