variables:
  image_registry: registry.example.com
