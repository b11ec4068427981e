name: orders-db
group_id: sg-0123456789abcdef0
