variables:
  tofu_sources: https://git.example.com/platform
