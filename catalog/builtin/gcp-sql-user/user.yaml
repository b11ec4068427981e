## Managed by Countersign. To change it, make a request in the portal.
apiVersion: sql.cnrm.cloud.google.com/v1beta1
kind: SQLUser
metadata:
  name: ${{ inputs.name }}
  namespace: ${{ team.namespace }}
  labels: ${{ labels }}
  annotations:
    kubernetes.io/description: ${{ inputs.description }}
    kustomize.toolkit.fluxcd.io/substitute: disabled
    cnrm.cloud.google.com/project-id: ${{ environment.gcp_project }}
    cnrm.cloud.google.com/state-into-spec: absent
    # Config Connector adopts whatever has the name, so an import needs only to be marked.
    countersign/imported: {$if: '${{ lifecycle.imported }}', $then: "true"}
    cnrm.cloud.google.com/deletion-policy: none
spec:
  resourceID: ${{ registered }}
  type: CLOUD_IAM_SERVICE_ACCOUNT
  instanceRef:
    external: ${{ inputs.instance }}
---
$for: ${{ ['client', 'instanceUser'] }}
$as: role
$do:
  apiVersion: iam.cnrm.cloud.google.com/v1beta1
  kind: IAMPolicyMember
  metadata:
    name: ${{ inputs.name }}.cloudsql.${{ role.lowerAscii() }}
    namespace: ${{ team.namespace }}
    labels: ${{ labels }}
    annotations: ${{ grant_annotations }}
  spec:
    member: serviceAccount:${{ inputs.account.email }}
    role: roles/cloudsql.${{ role }}
    resourceRef:
      kind: Project
      external: projects/${{ environment.gcp_project }}
    ## Cloud SQL's roles are granted on the project. This holds it to one instance.
    condition:
      title: Only ${{ inputs.instance }}
      expression: resource.name == 'projects/${{ environment.gcp_project }}/instances/${{ inputs.instance }}' && resource.service == 'sqladmin.googleapis.com'
