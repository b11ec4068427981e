name: orders-identity
