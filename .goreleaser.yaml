version: 2
project_name: countersign

builds:
  - main: ./cmd/countersign
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    tags: [kustomize_disable_go_plugin_support, nomsgpack]
    ldflags: ["-s -w -X main.release=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64]

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    wrap_in_directory: true
    files:
      - README.md
      - CHANGELOG.md
      - CONTRIBUTING.md
      - docs/*
      - deploy/charts/*
      - deploy/examples/*
      - examples/*
      - catalog/builtin/*/*
      # The licence of the table of IAM actions, which the binary holds.
      - src: policy/iam/actions/NOTICE
        strip_parent: true

checksum:
  name_template: checksums.txt

changelog:
  disable: true

release:
  draft: true
