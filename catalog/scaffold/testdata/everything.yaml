name: shop
tier: large
zone: eu-west-1
port: 8080
public: false
untyped: ${upper("a")}
log_level: debug
subnets: [a, "%{ if true }x%{ endif }"]
tags: {"cost centre": 012345670123, home: "home/${aws:username}/*"}
pair: '["a", 1.50]'
extra: '{"deep": [{"n": 1209600}]}'
rules:
  first:
    priority: 1
    the_in: true
    match: '"/api"'
    targets: [{host: a.example, max_weight: 5}]
