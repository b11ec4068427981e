name: order-events
dead_letter: true
dead_letter_exists: true
