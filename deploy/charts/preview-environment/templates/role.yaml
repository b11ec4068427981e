{{- if or .Values.bucket.enabled .Values.queue.enabled }}
{{- $aws := .Values.aws }}
{{- $provider := printf "arn:%s:iam::%s:oidc-provider/%s" $aws.partition $aws.account $aws.oidcProvider }}
{{- $subject := printf "system:serviceaccount:%s:%s" .Release.Namespace .Release.Name }}
{{- $claims := dict (print $aws.oidcProvider ":sub") $subject (print $aws.oidcProvider ":aud") "sts.amazonaws.com" }}
{{- $trust := dict "Effect" "Allow" "Principal" (dict "Federated" $provider) "Action" "sts:AssumeRoleWithWebIdentity" "Condition" (dict "StringEquals" $claims) }}
apiVersion: iam.services.k8s.aws/v1alpha1
kind: Role
metadata:
  {{- include "preview.ackMetadata" . | nindent 2 }}
spec:
  name: {{ .Release.Name | quote }}
  permissionsBoundary: {{ required "set aws.permissionsBoundary" $aws.permissionsBoundary | quote }}
  assumeRolePolicyDocument: {{ include "preview.policy" (list $trust) }}
  inlinePolicies:
    {{- if .Values.bucket.enabled }}
    {{- $arn := include "preview.bucketARN" . }}
    {{- $actions := list "s3:AbortMultipartUpload" "s3:DeleteObject" "s3:GetObject" "s3:ListBucket" "s3:PutObject" }}
    bucket: {{ include "preview.policy" (list (dict "Effect" "Allow" "Action" $actions "Resource" (list $arn (print $arn "/*")))) }}
    {{- end }}
    {{- if .Values.queue.enabled }}
    {{- $actions := list "sqs:ChangeMessageVisibility" "sqs:DeleteMessage" "sqs:GetQueueAttributes" "sqs:GetQueueUrl" "sqs:ReceiveMessage" "sqs:SendMessage" }}
    queue: {{ include "preview.policy" (list (dict "Effect" "Allow" "Action" $actions "Resource" (include "preview.queueARN" .))) }}
    {{- end }}
  tags:
    {{- include "preview.tags" . | nindent 4 }}
{{- end }}
