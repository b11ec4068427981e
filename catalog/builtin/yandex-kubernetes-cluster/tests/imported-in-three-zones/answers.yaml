name: checkout
cluster_id: catexamplecluster001
node_group_id: catexamplenodes00001
description: Runs the checkout.
version: 1.33
node_cores: 8
nodes: 6
three_zones: true
pod_range: 10.113.0.0/16
service_range: 10.97.0.0/16
