name: order-events
dead_letter: true
