name: reporting
database: orders
