name: order-events
