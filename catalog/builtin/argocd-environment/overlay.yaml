## Managed by Countersign. To change it, make a request in the portal.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: ${{ place }}
resources:
  - namespace.yaml
  - ../../../../apps/${{ team.name }}/${{ inputs.application }}
labels:
  - pairs: ${{ labels }}
images:
  - name: ${{ image }}
    newTag: ${{ inputs.image_tag }}
patches:
  $if: ${{ !lifecycle.destroy }}
  $then:
    - target:
        kind: PersistentVolumeClaim
      ## Argo CD then leaves the volumes when the Application goes.
      patch:
        $json:
          apiVersion: v1
          kind: PersistentVolumeClaim
          metadata:
            name: any
            annotations:
              argocd.argoproj.io/sync-options: ${{ protection }}
