variables: {preview_engine: argocd}
