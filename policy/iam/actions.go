package iam

import (
	"maps"
	"slices"
	"strings"
)

// An actionSet lists actions by service.
type actionSet map[string][]action

type action struct{ name, lower string }

// actions reads service:Name words. A word without a service has that of the one before.
func actions(words string) actionSet {
	set, service := actionSet{}, ""
	for _, name := range strings.Fields(words) {
		if prefix, rest, ok := strings.Cut(name, ":"); ok {
			service, name = prefix, rest
		}
		set[service] = append(set[service], action{service + ":" + name, strings.ToLower(name)})
	}
	return set
}

// reachedBy returns the first action that a lower-case pattern grants. A
// wildcard in the service reaches none: that is a risk of its own.
func (set actionSet) reachedBy(pattern string) (string, bool) {
	service, name, _ := strings.Cut(pattern, ":")
	for _, a := range set[service] {
		if match(name, a.lower) {
			return a.name, true
		}
	}
	return "", false
}

// grantedBy returns the first action that a statement applies to.
func (set actionSet) grantedBy(s Statement) (string, bool) {
	for _, service := range slices.Sorted(maps.Keys(set)) {
		for _, a := range set[service] {
			if covered(s.Actions, service+":"+a.lower) != s.NotAction {
				return a.name, true
			}
		}
	}
	return "", false
}

// contains reports whether everything that a lower-case pattern grants is in the set.
func (set actionSet) contains(pattern string) bool {
	service, name, _ := strings.Cut(pattern, ":")
	for _, a := range set[service] {
		if match(a.lower, name) {
			return true
		}
	}
	return false
}

// escalating actions give their holder permissions that no policy of theirs lists:
// by changing IAM, by minting credentials, or by running code under another role.
var escalating = actions(`
	iam:PutRolePolicy PutUserPolicy PutGroupPolicy AttachRolePolicy AttachUserPolicy AttachGroupPolicy
		DetachRolePolicy DetachUserPolicy DetachGroupPolicy DeleteRolePolicy DeleteUserPolicy DeleteGroupPolicy
		CreatePolicyVersion SetDefaultPolicyVersion UpdateAssumeRolePolicy CreateRole CreateUser
		PutRolePermissionsBoundary PutUserPermissionsBoundary DeleteRolePermissionsBoundary DeleteUserPermissionsBoundary
		CreateAccessKey UpdateAccessKey CreateLoginProfile UpdateLoginProfile AddUserToGroup RemoveUserFromGroup
		CreateServiceSpecificCredential ResetServiceSpecificCredential UploadSSHPublicKey UploadSigningCertificate
		DeactivateMFADevice EnableMFADevice AddRoleToInstanceProfile CreateSAMLProvider UpdateSAMLProvider
		CreateOpenIDConnectProvider UpdateOpenIDConnectProviderThumbprint AddClientIDToOpenIDConnectProvider
	sts:AssumeRoot GetFederationToken
	organizations:AttachPolicy DetachPolicy UpdatePolicy DeletePolicy DisablePolicyType LeaveOrganization MoveAccount
		CreateAccount RegisterDelegatedAdministrator
	sso:CreateAccountAssignment AttachManagedPolicyToPermissionSet PutInlinePolicyToPermissionSet
		AttachCustomerManagedPolicyReferenceToPermissionSet DeletePermissionsBoundaryFromPermissionSet
	identitystore:CreateGroupMembership
	sso-directory:AddMemberToGroup UpdatePassword
	rolesanywhere:CreateTrustAnchor UpdateTrustAnchor CreateProfile UpdateProfile
	cognito-identity:SetIdentityPoolRoles
	lambda:UpdateFunctionCode UpdateFunctionConfiguration
	glue:UpdateDevEndpoint UpdateJob
	ec2:ModifyInstanceAttribute AssociateIamInstanceProfile ReplaceIamInstanceProfileAssociation
		CreateLaunchTemplateVersion ModifyLaunchTemplate
	ec2-instance-connect:SendSSHPublicKey SendSerialConsoleSSHPublicKey
	ecs:ExecuteCommand
	eks:CreateAccessEntry AssociateAccessPolicy CreatePodIdentityAssociation UpdatePodIdentityAssociation
	ssm:SendCommand StartSession CreateAssociation UpdateAssociation
	cloudformation:UpdateStack UpdateStackSet ExecuteChangeSet
	codebuild:UpdateProject StartBuild StartBuildBatch
	codestar:AssociateTeamMember CreateProjectFromTemplate
	sagemaker:CreatePresignedNotebookInstanceUrl CreatePresignedDomainUrl UpdateNotebookInstanceLifecycleConfig
	states:UpdateStateMachine
	datapipeline:PutPipelineDefinition`)

// createsCompute actions run their caller's code under a role that is passed to them.
var createsCompute = actions(`
	ec2:RunInstances RequestSpotInstances RequestSpotFleet CreateFleet CreateLaunchTemplate
	autoscaling:CreateLaunchConfiguration CreateAutoScalingGroup
	lambda:CreateFunction
	ecs:RunTask StartTask CreateService UpdateService RegisterTaskDefinition CreateTaskSet
	eks:CreateNodegroup CreateFargateProfile
	glue:CreateDevEndpoint CreateJob CreateSession
	cloudformation:CreateStack CreateStackSet CreateChangeSet CreateResource
	codebuild:CreateProject
	codepipeline:CreatePipeline UpdatePipeline
	codestar:CreateProject
	sagemaker:CreateNotebookInstance CreateTrainingJob CreateProcessingJob CreateModel CreateDomain CreateHyperParameterTuningJob
	datapipeline:CreatePipeline
	states:CreateStateMachine
	batch:RegisterJobDefinition SubmitJob
	apprunner:CreateService UpdateService
	elasticmapreduce:RunJobFlow
	emr-serverless:StartJobRun
	elasticbeanstalk:CreateEnvironment
	scheduler:CreateSchedule UpdateSchedule
	ssm:StartAutomationExecution
	bedrock-agentcore:CreateCodeInterpreter CreateAgentRuntime`)

var (
	passesRole  = actions(`iam:PassRole`)
	assumesRole = actions(`sts:AssumeRole`)
	readsSecret = actions(`secretsmanager:GetSecretValue ssm:GetParameter GetParameters GetParametersByPath GetParameterHistory kms:Decrypt`)
	// readsIAM is what a role may do in IAM without changing it.
	readsIAM = actions(`iam:Get* List* Simulate* Generate*`)
)

// sharing actions let their holder open a resource to others, without review.
var sharing = actions(`
	s3:PutBucketPolicy DeleteBucketPolicy PutBucketAcl PutBucketPublicAccessBlock PutAccountPublicAccessBlock PutReplicationConfiguration
	sqs:AddPermission SetQueueAttributes
	sns:AddPermission SetTopicAttributes
	kms:PutKeyPolicy CreateGrant
	lambda:AddPermission AddLayerVersionPermission CreateFunctionUrlConfig
	secretsmanager:PutResourcePolicy DeleteResourcePolicy
	dynamodb:PutResourcePolicy
	kinesis:PutResourcePolicy
	ecr:SetRepositoryPolicy PutRegistryPolicy
	events:PutPermission
	elasticfilesystem:PutFileSystemPolicy
	ec2:ModifySnapshotAttribute ModifyImageAttribute
	rds:ModifyDBSnapshotAttribute ModifyDBClusterSnapshotAttribute
	ram:CreateResourceShare AssociateResourceShare`)

// unscoped actions take no resource, so AWS allows them only on *.
var unscoped = actions(`
	sts:GetCallerIdentity GetServiceBearerToken DecodeAuthorizationMessage
	ec2:Describe*
	autoscaling:Describe*
	elasticloadbalancing:Describe*
	ecr:GetAuthorizationToken
	ecr-public:GetAuthorizationToken
	ecs:ListClusters ListTaskDefinitions DescribeTaskDefinition
	eks:ListClusters
	s3:ListAllMyBuckets
	sqs:ListQueues
	sns:ListTopics ListSubscriptions
	dynamodb:ListTables ListStreams DescribeLimits DescribeEndpoints
	kinesis:ListStreams DescribeLimits
	kms:ListKeys ListAliases GenerateRandom
	lambda:ListFunctions ListEventSourceMappings GetAccountSettings
	secretsmanager:ListSecrets GetRandomPassword
	ssm:DescribeParameters
	cloudwatch:PutMetricData GetMetricData GetMetricStatistics ListMetrics
	logs:DescribeLogGroups DescribeQueries
	xray:PutTraceSegments PutTelemetryRecords GetSamplingRules GetSamplingTargets GetSamplingStatisticSummaries
	route53:ListHostedZones ListHostedZonesByName
	acm:ListCertificates
	iam:ListAccountAliases
	ses:GetSendQuota
	tag:GetResources GetTagKeys GetTagValues
	pricing:GetProducts DescribeServices GetAttributeValues
	textract:DetectDocumentText AnalyzeDocument`)
