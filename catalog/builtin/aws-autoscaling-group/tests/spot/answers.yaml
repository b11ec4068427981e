name: render-workers
description: Renders statements overnight.
instance_type: c7i.2xlarge
min_size: 0
max_size: 20
spot: true
