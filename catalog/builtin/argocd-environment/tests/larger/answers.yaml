name: shop-load
description: For load tests, with ${USERS} users.
application: example-shop
image_tag: 3f2c9ab
cpus: 32
