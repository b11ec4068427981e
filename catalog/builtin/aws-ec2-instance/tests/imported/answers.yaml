name: orders-batch
instance_id: i-0123456789abcdef0
instance_type: m7i.large
security_group: orders
security_group_id: sg-0123456789abcdef0
