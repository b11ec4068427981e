name: api.dev.example.com
type: A
addresses: [192.0.2.10, 192.0.2.11]
ttl_seconds: 60
