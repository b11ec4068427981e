name: orders-worker
service_account: orders-worker
policy_json: |
  {"Statement": {"Effect": "Allow", "Resource": "*",
    "Action": "sqs:ListQueues",
    "Action": "*"}}
