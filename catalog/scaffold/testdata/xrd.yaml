apiVersion: v1
kind: Namespace
metadata: {name: unrelated}
---
apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
metadata: {name: xcaches.platform.example.org}
spec:
  group: platform.example.org
  names: {kind: XCache, plural: xcaches}
  claimNames: {kind: Cache, plural: caches}
  versions:
    - name: v1alpha1
      served: true
      referenceable: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [size, engine]
              properties:
                authToken: {type: string}
                authTokenSecretRef: {type: object, properties: {name: {type: string}}}
                size: {type: integer, minimum: 2, description: Gigabytes.}
                engine:
                  type: string
                  enum: [valkey, memcached]
                  x-kubernetes-validations: [{rule: self == oldSelf}]
                port: {x-kubernetes-int-or-string: true}
                tuning: {type: object, x-kubernetes-preserve-unknown-fields: true}
                backup: {type: object, properties: {days: {type: integer}, at: {type: string}}}
