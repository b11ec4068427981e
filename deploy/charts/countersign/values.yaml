# Build the image with deploy/Dockerfile, and name where you pushed it.
image:
  repository: countersign
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# The configuration file (docs/reference/configuration.md). Leave out listen, metrics_listen and data: the chart sets them.
config: {}

# Names of existing Secrets. The chart does not create any.
secrets:
  # Each key becomes an environment variable, for {env: KEY}.
  env: []
  # Each key becomes a file, for {file: /secrets/NAME/KEY}.
  files: []

# More than one replica needs config.database.postgres.
replicas: 1

# This applies only with PostgreSQL. Choose Recreate for an upgrade that changes the schema.
strategy: RollingUpdate

# SQLite's volume, which is kept when the release is uninstalled. With PostgreSQL there is none.
persistence:
  existingClaim: ""
  storageClass: ""
  size: 10Gi

service:
  type: ClusterIP
  port: 80
  annotations: {}

# The Ingress takes its host from config.public_url.
ingress:
  enabled: false
  className: ""
  tlsSecret: ""
  annotations: {}

# The role that reads each resource's status. It covers the shipped templates.
rbac:
  create: true
  # For your own templates: whole API groups, and core resources other than secrets.
  extraAPIGroups: []
  coreResources: []

serviceAccount:
  annotations: {}

resources:
  requests: {cpu: 100m, memory: 256Mi}
  limits: {memory: 512Mi}

podAnnotations: {}
podLabels: {}
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  fsGroup: 65532
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: {type: RuntimeDefault}
nodeSelector: {}
tolerations: []
affinity: {}

# Use these to add a proxy, a private CA or a known_hosts file.
extraEnv: []
extraVolumes: []
extraVolumeMounts: []
