# The setting of every case. A case's own case.yaml can change it.
team: payments
environment: dev
variables:
  region: eu-west-1
  permissions_boundary: arn:aws:iam::111122223333:policy/workload-boundary
  gcp_project: example-project
  state_bucket: example-state
