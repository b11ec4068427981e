# Managed by Countersign. To change it, make a request in the portal.
apiVersion: mdb.yandex-cloud.m.jet.crossplane.io/v1alpha1
kind: MySQLCluster
metadata:
  name: orders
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
    name: orders
    folderId: b1gexamplefolder0001
    environment: PRODUCTION
    deletionProtection: true
    version: "8.0"
    resources:
      - resourcePresetId: s3-c2-m8
        diskTypeId: network-ssd
        diskSize: 20
    backupRetainPeriodDays: 7
    networkId: enpexamplenetwork001
    securityGroupIds:
      - enpexamplegroup00001
    host:
      - zone: ru-central1-a
        subnetId: e9bexamplesubnet0001
        assignPublicIp: false
    labels:
      team: payments
      environment: dev
      managed-by: countersign
  writeConnectionSecretToRef:
    name: orders-yandex-mysql
