name: order_history
chart: example-shop
