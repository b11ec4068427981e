# Narrow policies such as applications have, written by a model. None should raise a high risk.
Produce to a queue:
  - Action: [sqs:SendMessage, sqs:GetQueueUrl]
    Resource: ["arn:aws:sqs:eu-west-1:111122223333:orders"]
Consume a queue:
  - Action: [sqs:ReceiveMessage, sqs:DeleteMessage, sqs:ChangeMessageVisibility, sqs:GetQueueAttributes]
    Resource: ["arn:aws:sqs:eu-west-1:111122223333:orders.fifo"]
Redrive dead letters:
  - Action: [sqs:StartMessageMoveTask, sqs:ReceiveMessage, sqs:DeleteMessage, sqs:GetQueueAttributes]
    Resource: ["arn:aws:sqs:eu-west-1:111122223333:orders-dlq"]
  - Action: [sqs:SendMessage]
    Resource: ["arn:aws:sqs:eu-west-1:111122223333:orders"]
Watch a team's queues:
  - Action: [sqs:Get*]
    Resource: ["arn:aws:sqs:eu-west-1:111122223333:payments-*"]
  - Action: [sqs:ListQueues]
    Resource: ["*"]
Read a bucket:
  - Action: [s3:GetObject, s3:ListBucket]
    Resource: ["arn:aws:s3:::payments-reports", "arn:aws:s3:::payments-reports/*"]
Read a bucket, by wildcard:
  - Action: [s3:Get*, s3:List*]
    Resource: ["arn:aws:s3:::payments-reports", "arn:aws:s3:::payments-reports/*"]
Upload under a prefix:
  - Action: [s3:PutObject, s3:AbortMultipartUpload, s3:ListMultipartUploadParts, s3:PutObjectTagging]
    Resource: ["arn:aws:s3:::payments-reports/incoming/*"]
Keep a home folder:
  - Action: [s3:*Object]
    Resource: ["arn:aws:s3:::payments-reports/home/${aws:username}/*"]
  - Action: [s3:ListBucket, s3:GetBucketLocation]
    Resource: ["arn:aws:s3:::payments-reports"]
Publish a site:
  - Action: [s3:PutObject, s3:PutObjectAcl, s3:DeleteObject]
    Resource: ["arn:aws:s3:::payments-reports/site/*"]
  - Action: [cloudfront:CreateInvalidation]
    Resource: ["arn:aws:cloudfront::111122223333:distribution/E2EXAMPLE"]
Keep Terraform state:
  - Action: [s3:GetObject, s3:PutObject]
    Resource: ["arn:aws:s3:::payments-reports/state/orders.tfstate"]
  - Action: [dynamodb:GetItem, dynamodb:PutItem, dynamodb:DeleteItem]
    Resource: ["arn:aws:dynamodb:eu-west-1:111122223333:table/locks"]
Use a table and its indexes:
  - Action: [dynamodb:Query, dynamodb:GetItem, dynamodb:UpdateItem, dynamodb:Batch*, dynamodb:ConditionCheckItem]
    Resource: ["arn:aws:dynamodb:eu-west-1:111122223333:table/orders", "arn:aws:dynamodb:eu-west-1:111122223333:table/orders/index/*"]
Follow a table's stream:
  - Action: [dynamodb:GetRecords, dynamodb:GetShardIterator, dynamodb:DescribeStream]
    Resource: ["arn:aws:dynamodb:eu-west-1:111122223333:table/orders/stream/*"]
  - Action: [dynamodb:ListStreams]
    Resource: ["*"]
Publish to a topic:
  - Action: [sns:Publish]
    Resource: ["arn:aws:sns:eu-west-1:111122223333:order-events"]
Put events on a bus:
  - Action: [events:PutEvents]
    Resource: ["arn:aws:events:eu-west-1:111122223333:event-bus/payments"]
Write to a stream:
  - Action: [kinesis:PutRecord*, kinesis:DescribeStreamSummary]
    Resource: ["arn:aws:kinesis:eu-west-1:111122223333:stream/clicks"]
Read a stream:
  - Action: [kinesis:GetRecords, kinesis:GetShardIterator, kinesis:ListShards]
    Resource: ["arn:aws:kinesis:eu-west-1:111122223333:stream/clicks"]
Write to Firehose:
  - Action: [firehose:PutRecord, firehose:PutRecordBatch]
    Resource: ["arn:aws:firehose:eu-west-1:111122223333:deliverystream/audit"]
Use Kafka:
  - Action: [kafka-cluster:Connect]
    Resource: ["arn:aws:kafka:eu-west-1:111122223333:cluster/main/*"]
  - Action: [kafka-cluster:ReadData, kafka-cluster:WriteData, kafka-cluster:DescribeTopic]
    Resource: ["arn:aws:kafka:eu-west-1:111122223333:topic/main/*/orders"]
Read one secret:
  - Action: [secretsmanager:GetSecretValue, secretsmanager:DescribeSecret]
    Resource: ["arn:aws:secretsmanager:eu-west-1:111122223333:secret:payments/db-??????"]
  - Action: [kms:Decrypt]
    Resource: ["arn:aws:kms:eu-west-1:111122223333:key/1234abcd-12ab-34cd-56ef-1234567890ab"]
Read one secret, with * for its suffix:
  - Action: [secretsmanager:GetSecretValue]
    Resource: ["arn:aws:secretsmanager:eu-west-1:111122223333:secret:orders-db-*"]
Read one parameter:
  - Action: [ssm:GetParameter]
    Resource: ["arn:aws:ssm:eu-west-1:111122223333:parameter/payments/orders/url"]
Read an application's parameters:
  - Action: [ssm:GetParameter*]
    Resource: ["arn:aws:ssm:eu-west-1:111122223333:parameter/payments/orders/*"]
Encrypt with a key:
  - Action: [kms:Encrypt, kms:Decrypt, kms:ReEncrypt*, kms:GenerateDataKey*, kms:DescribeKey]
    Resource: ["arn:aws:kms:eu-west-1:111122223333:key/1234abcd-12ab-34cd-56ef-1234567890ab"]
Sign with a key:
  - Action: [kms:Sign, kms:Verify, kms:GetPublicKey]
    Resource: ["arn:aws:kms:eu-west-1:111122223333:key/1234abcd-12ab-34cd-56ef-1234567890ab"]
Write logs:
  - Action: [logs:CreateLogGroup, logs:CreateLogStream, logs:PutLogEvents]
    Resource: ["arn:aws:logs:eu-west-1:111122223333:log-group:/aws/lambda/orders:*"]
Search its own logs:
  - Action: [logs:StartQuery, logs:FilterLogEvents]
    Resource: ["arn:aws:logs:eu-west-1:111122223333:log-group:/payments/orders:*"]
  - Action: [logs:DescribeLogGroups]
    Resource: ["*"]
Send metrics and traces:
  - Action: [cloudwatch:PutMetricData, xray:PutTraceSegments, xray:PutTelemetryRecords, xray:GetSamplingRules, xray:GetSamplingTargets]
    Resource: ["*"]
Export metrics:
  - Action: [cloudwatch:GetMetricData, cloudwatch:ListMetrics, tag:GetResources, ec2:DescribeInstances, ec2:DescribeTags]
    Resource: ["*"]
Pull images:
  - Action: [ecr:GetAuthorizationToken]
    Resource: ["*"]
  - Action: [ecr:BatchGetImage, ecr:GetDownloadUrlForLayer, ecr:BatchCheckLayerAvailability]
    Resource: ["arn:aws:ecr:eu-west-1:111122223333:repository/payments/*"]
Push an image:
  - Action: [ecr:GetAuthorizationToken]
    Resource: ["*"]
  - Action: [ecr:PutImage, ecr:InitiateLayerUpload, ecr:UploadLayerPart, ecr:CompleteLayerUpload]
    Resource: ["arn:aws:ecr:eu-west-1:111122223333:repository/payments/orders"]
Invoke a function:
  - Action: [lambda:InvokeFunction]
    Resource: ["arn:aws:lambda:eu-west-1:111122223333:function:orders", "arn:aws:lambda:eu-west-1:111122223333:function:orders:*"]
Run a workflow:
  - Action: [states:StartExecution]
    Resource: ["arn:aws:states:eu-west-1:111122223333:stateMachine:refunds"]
  - Action: [states:DescribeExecution]
    Resource: ["arn:aws:states:eu-west-1:111122223333:execution:refunds:*"]
  - Action: [states:SendTaskSuccess, states:SendTaskFailure]
    Resource: ["*"]
Call an API:
  - Action: [execute-api:Invoke]
    Resource: ["arn:aws:execute-api:eu-west-1:111122223333:a1b2c3d4e5/prod/GET/orders/*"]
Log in to a database:
  - Action: [rds-db:connect]
    Resource: ["arn:aws:rds-db:eu-west-1:111122223333:dbuser:db-ABCDEFGHIJKL01234/orders_reader"]
Use the Data API:
  - Action: [rds-data:ExecuteStatement, rds-data:BatchExecuteStatement]
    Resource: ["arn:aws:rds:eu-west-1:111122223333:cluster:orders"]
Search an index:
  - Action: [es:ESHttpGet, es:ESHttpPost]
    Resource: ["arn:aws:es:eu-west-1:111122223333:domain/catalogue/*"]
Send mail:
  - Action: [ses:SendEmail, ses:SendRawEmail]
    Resource: ["arn:aws:ses:eu-west-1:111122223333:identity/corp.example"]
Query with Athena:
  - Action: [athena:StartQueryExecution, athena:GetQueryExecution, athena:GetQueryResults]
    Resource: ["arn:aws:athena:eu-west-1:111122223333:workgroup/payments"]
  - Action: [glue:GetTable, glue:GetPartitions]
    Resource: ["arn:aws:glue:eu-west-1:111122223333:catalog", "arn:aws:glue:eu-west-1:111122223333:database/payments", "arn:aws:glue:eu-west-1:111122223333:table/payments/*"]
Invoke a model:
  - Action: [bedrock:InvokeModel*]
    Resource: ["arn:aws:bedrock:eu-west-1::foundation-model/amazon.titan-embed-text-v2:0"]
  - Action: [sagemaker:InvokeEndpoint]
    Resource: ["arn:aws:sagemaker:eu-west-1:111122223333:endpoint/fraud"]
Read documents and pictures:
  - Action: [textract:AnalyzeDocument, rekognition:DetectLabels, comprehend:DetectSentiment]
    Resource: ["*"]
Mount a file system:
  - Action: [elasticfilesystem:ClientMount, elasticfilesystem:ClientWrite]
    Resource: ["arn:aws:elasticfilesystem:eu-west-1:111122223333:file-system/fs-0123456789abcdef0"]
Keep DNS records:
  - Action: [route53:ChangeResourceRecordSets, route53:ListResourceRecordSets]
    Resource: ["arn:aws:route53:::hostedzone/Z0123456789"]
  - Action: [route53:ListHostedZones]
    Resource: ["*"]
Start and stop an instance:
  - Action: [ec2:StartInstances, ec2:StopInstances]
    Resource: ["arn:aws:ec2:eu-west-1:111122223333:instance/i-0123456789abcdef0"]
  - Action: [ec2:Describe*]
    Resource: ["*"]
Scale a group:
  - Action: [autoscaling:SetDesiredCapacity]
    Resource: ["arn:aws:autoscaling:eu-west-1:111122223333:autoScalingGroup:*:autoScalingGroupName/orders"]
  - Action: [autoscaling:Describe*]
    Resource: ["*"]
Restart a service:
  - Action: [ecs:UpdateService, ecs:DescribeServices]
    Resource: ["arn:aws:ecs:eu-west-1:111122223333:service/payments/orders"]
Look up users:
  - Action: [cognito-idp:AdminGetUser, cognito-idp:ListUsers]
    Resource: ["arn:aws:cognito-idp:eu-west-1:111122223333:userpool/eu-west-1_Example"]
Read feature flags:
  - Action: [appconfig:StartConfigurationSession, appconfig:GetLatestConfiguration]
    Resource: ["arn:aws:appconfig:eu-west-1:111122223333:application/a1b2c3d/environment/e1f2g3h/configuration/*"]
Find out who it is:
  - Action: [sts:GetCallerIdentity]
    Resource: ["*"]
  - Action: [eks:DescribeCluster]
    Resource: ["arn:aws:eks:eu-west-1:111122223333:cluster/main"]
