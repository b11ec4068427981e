name: orders-db
description: In front of the orders database.
inbound:
  - {port: 5432, group: orders}
  - {port: 8000, last_port: 8010, protocol: udp, cidr: 192.0.2.0/24}
outbound:
  - {port: 443, cidr: 0.0.0.0/0}
