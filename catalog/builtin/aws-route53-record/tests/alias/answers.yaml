name: shop
target: lb.dev.example.com
