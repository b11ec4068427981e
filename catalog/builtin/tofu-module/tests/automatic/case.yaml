variables:
  tofu_source_secret: modules-reader
