name: audit-reader
trusted_account: 012345670123
external_id: 356136738
policy_json: |
  {"Version": "2012-10-17", "Statement": {"Effect": "Allow", "Action": "s3:ListBucket",
   "Resource": "arn:aws:s3:::audit-exports", "Condition": {"NumericLessThanEquals": {"s3:max-keys": 1000}}}}
