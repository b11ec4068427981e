apiVersion: v2
name: countersign
description: A self-service portal for infrastructure that lives in git
version: 0.1.0
# The preStop sleep needs 1.30.
kubeVersion: ">=1.30.0-0"
