# Managed by Countersign. To change it, make a request in the portal.
apiVersion: ec2.services.k8s.aws/v1alpha1
kind: Instance
metadata:
  name: orders-debug
  namespace: payments
  labels:
    app.kubernetes.io/managed-by: countersign
    countersign/team: payments
    countersign/environment: dev
  annotations:
    kustomize.toolkit.fluxcd.io/substitute: disabled
    services.k8s.aws/region: eu-west-1
    # With delete, removing this object terminates the instance.
    services.k8s.aws/deletion-policy: delete
spec:
  instanceType: t3.small
  securityGroupIDs:
    - sg-0123456789abcdef0
  metadataOptions:
    httpEndpoint: enabled
    httpTokens: required
    httpPutResponseHopLimit: 1
  imageID: ami-0123456789abcdef0
  subnetID: subnet-0123456789abcdef0
  iamInstanceProfile:
    name: session-manager
  blockDeviceMappings:
    - deviceName: /dev/xvda
      ebs:
        volumeSize: 30
        volumeType: gp3
        encrypted: true
        deleteOnTermination: true
  tags:
    - key: Name
      value: orders-debug
    - key: countersign/team
      value: payments
    - key: countersign/environment
      value: dev
    - key: managed-by
      value: countersign
