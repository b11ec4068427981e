{{- if .Values.bucket.enabled }}
{{- $arn := include "preview.bucketARN" . }}
apiVersion: s3.services.k8s.aws/v1alpha1
kind: Bucket
metadata:
  {{- include "preview.ackMetadata" . | nindent 2 }}
spec:
  name: {{ required "set bucket.name" .Values.bucket.name | quote }}
  {{- if ne .Values.aws.region "us-east-1" }}
  createBucketConfiguration:
    locationConstraint: {{ .Values.aws.region | quote }}
  {{- end }}
  publicAccessBlock:
    blockPublicACLs: true
    blockPublicPolicy: true
    ignorePublicACLs: true
    restrictPublicBuckets: true
  encryption:
    rules:
      - applyServerSideEncryptionByDefault:
          sseAlgorithm: AES256
  lifecycle:
    rules:
      - id: preview
        status: Enabled
        filter:
          prefix: ""
        expiration:
          days: {{ .Values.bucket.expireDays }}
        abortIncompleteMultipartUpload:
          daysAfterInitiation: 1
  policy: {{ include "preview.requireTLS" (dict "action" "s3:*" "resources" (list $arn (print $arn "/*"))) }}
  tagging:
    tagSet:
      {{- include "preview.tags" . | nindent 6 }}
{{- end }}
