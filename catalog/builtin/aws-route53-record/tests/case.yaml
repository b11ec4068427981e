variables:
  dns_zone: dev.example.com
  dns_zone_id: Z0123456789EXAMPLE
