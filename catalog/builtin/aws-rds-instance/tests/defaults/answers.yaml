name: orders
security_group: orders
