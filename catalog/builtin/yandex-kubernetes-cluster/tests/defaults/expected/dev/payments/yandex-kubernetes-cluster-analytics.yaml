# Managed by Countersign. To change it, make a request in the portal.
apiVersion: kubernetes.yandex-cloud.m.jet.crossplane.io/v1alpha1
kind: Cluster
metadata:
  name: analytics
  namespace: payments
  labels:
    app.kubernetes.io/managed-by: countersign
    countersign/team: payments
    countersign/environment: dev
  annotations:
    kustomize.toolkit.fluxcd.io/substitute: disabled
spec:
  # Without Delete, removing this object leaves the cluster running.
  managementPolicies:
    - Observe
    - Create
    - Update
    - LateInitialize
  providerConfigRef:
    kind: ClusterProviderConfig
    name: default
  forProvider:
    name: analytics
    folderId: b1gexamplefolder0001
    networkId: enpexamplenetwork001
    serviceAccountId: ajeexampleaccount001
    nodeServiceAccountId: ajeexampleaccount002
    releaseChannel: STABLE
    networkPolicyProvider: CALICO
    kmsProvider:
      - keyId: abjexamplekey0000001
    master:
      - version: "1.30"
        publicIp: false
        securityGroupIds:
          - enpexamplegroup00002
        masterLocation:
          - zone: ru-central1-a
            subnetId: e9bexamplesubnet0001
    labels:
      team: payments
      environment: dev
      managed-by: countersign
---
apiVersion: kubernetes.yandex-cloud.m.jet.crossplane.io/v1alpha1
kind: NodeGroup
metadata:
  name: analytics-nodes
  namespace: payments
  labels:
    app.kubernetes.io/managed-by: countersign
    countersign/team: payments
    countersign/environment: dev
  annotations:
    kustomize.toolkit.fluxcd.io/substitute: disabled
spec:
  managementPolicies:
    - Observe
    - Create
    - Update
    - LateInitialize
  providerConfigRef:
    kind: ClusterProviderConfig
    name: default
  forProvider:
    name: analytics-nodes
    clusterIdRef:
      name: analytics
    version: "1.30"
    scalePolicy:
      - fixedScale:
          - size: 3
    allocationPolicy:
      - location:
          - zone: ru-central1-a
    instanceTemplate:
      - platformId: standard-v3
        resources:
          - cores: 2
            memory: 8
        bootDisk:
          - type: network-ssd
            size: 96
        networkInterface:
          - nat: false
            subnetIds:
              - e9bexamplesubnet0001
            securityGroupIds:
              - enpexamplegroup00002
    labels:
      team: payments
      environment: dev
      managed-by: countersign
