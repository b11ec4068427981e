name: new-checkout
application: shop
pull_request: 356136738
image_tag: 1e10
size: medium
queue: true
database: true
