name: order_history
description: Past orders.
