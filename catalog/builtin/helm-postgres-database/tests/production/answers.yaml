name: order_history
chart: example-shop
connection_limit: 100
