name: orders_app
description: The orders API.
database: order_history
access: write
connection_limit: 50
