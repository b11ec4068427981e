name: shop-qa
application: example-shop
image_tag: 1.10
