name: shop-pr-42
pull_request: 42
image_tag: 1234567
