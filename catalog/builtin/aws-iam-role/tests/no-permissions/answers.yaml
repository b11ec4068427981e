name: orders-identity
service_account: orders-api
