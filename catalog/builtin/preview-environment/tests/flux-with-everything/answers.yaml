name: shop-pr-42
pull_request: 42
image_tag: 3f2c9ab
bucket: true
queue: true
database: true
