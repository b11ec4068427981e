{{- $size := required "size must be one of the keys of sizes" (index .Values.sizes .Values.size) }}
{{- $aws := .Values.aws }}
{{- $usesAWS := or .Values.bucket.enabled .Values.queue.enabled }}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "preview.metadata" . | nindent 2 }}
  {{- if $usesAWS }}
  annotations:
    eks.amazonaws.com/role-arn: {{ printf "arn:%s:iam::%s:role/%s" $aws.partition $aws.account .Release.Name | quote }}
  {{- end }}
automountServiceAccountToken: false
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "preview.metadata" . | nindent 2 }}
spec:
  replicas: {{ $size.replicas }}
  selector:
    matchLabels:
      countersign/preview: {{ .Release.Name | quote }}
  template:
    metadata:
      labels:
        {{- include "preview.labels" . | nindent 8 }}
    spec:
      serviceAccountName: {{ .Release.Name | quote }}
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: application
          image: {{ printf "%s:%s" (required "set image.repository" .Values.image.repository) (required "set image.tag" .Values.image.tag) | quote }}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
          ports:
            - name: http
              containerPort: {{ .Values.port }}
          readinessProbe:
            tcpSocket:
              port: http
          resources:
            requests:
              cpu: {{ $size.cpu | quote }}
              memory: {{ $size.memory | quote }}
            limits:
              cpu: {{ $size.cpu | quote }}
              memory: {{ $size.memory | quote }}
          env:
            - name: PORT
              value: {{ .Values.port | quote }}
            - name: PULL_REQUEST
              value: {{ .Values.pullRequest | quote }}
            - name: PUBLIC_URL
              value: {{ print "https://" .Values.ingress.host | quote }}
            {{- if $usesAWS }}
            - name: AWS_REGION
              value: {{ $aws.region | quote }}
            {{- end }}
            {{- if .Values.bucket.enabled }}
            - name: BUCKET_NAME
              value: {{ .Values.bucket.name | quote }}
            {{- end }}
            {{- if .Values.queue.enabled }}
            {{- $domain := ternary "amazonaws.com.cn" "amazonaws.com" (eq $aws.partition "aws-cn") }}
            - name: QUEUE_URL
              value: {{ printf "https://sqs.%s.%s/%s/%s" $aws.region $domain $aws.account .Release.Name | quote }}
            {{- end }}
            {{- if .Values.database.enabled }}
            - name: PGDATABASE
              value: {{ .Values.database.name | quote }}
            {{- range $variable, $key := dict "PGHOST" "endpoint" "PGPORT" "port" "PGUSER" "username" "PGPASSWORD" "password" }}
            - name: {{ $variable }}
              valueFrom:
                secretKeyRef:
                  name: {{ print (replace "_" "-" $.Values.database.name) "-user-postgres" | quote }}
                  key: {{ $key }}
            {{- end }}
            {{- end }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "preview.metadata" . | nindent 2 }}
spec:
  selector:
    countersign/preview: {{ .Release.Name | quote }}
  ports:
    - name: http
      port: 80
      targetPort: http
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "preview.metadata" . | nindent 2 }}
spec:
  ingressClassName: {{ .Values.ingress.className | quote }}
  tls:
    - hosts:
        - {{ required "set ingress.host" .Values.ingress.host | quote }}
  rules:
    - host: {{ .Values.ingress.host | quote }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: {{ .Release.Name | quote }}
                port:
                  name: http
