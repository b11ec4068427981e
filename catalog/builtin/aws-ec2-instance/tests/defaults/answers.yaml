name: orders-debug
security_group: orders
security_group_id: sg-0123456789abcdef0
