image:
  repository: registry.example.com/platform/countersign
  tag: v1.0.0
secrets:
  env: [countersign]
ingress:
  enabled: true
  tlsSecret: countersign-tls
config:
  public_url: https://countersign.example.com
  oidc:
    issuer: https://gitlab.example.com
    client_id: "5f0c2e8a"
    client_secret: {env: OIDC_CLIENT_SECRET}
  teams:
    payments: {groups: [acme/payments]}
  approvers:
    secops: {groups: [acme/security]}
  environments:
    - name: dev
      variables: {account: "012345670123", region: eu-west-1}
      cluster: {in_cluster: true}
  repositories:
    - name: infra
      forge: gitlab
      url: https://gitlab.example.com/platform/infra
      token: {env: FORGE_TOKEN}
  catalog:
    templates: [aws-sqs-queue]
