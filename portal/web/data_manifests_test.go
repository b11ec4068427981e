package web_test

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"countersign/catalog"
	"countersign/gitwriter"
	. "countersign/portal/portaltest"
	"countersign/portal/workflow"
)

// This file works out what controllers do to data from manifests alone. It must never read a
// template's identities or a record, as those are what it checks.

// dataCount counts the things that hold data, by whether they are kept or destroyed.
type dataCount struct{ kept, destroyed int }

func (c *dataCount) add(survives bool) {
	if survives {
		c.kept++
	} else {
		c.destroyed++
	}
}

// statelessKinds hold no data, or only what another kind of the same resource is counted for.
var statelessKinds = []string{
	"Role", "User", "Grant", "DefaultPrivileges", "RecordSet", "SecurityGroup", "IAMServiceAccount",
	"IAMPolicyMember", "SQLUser", "RoleBinding",
	"NodeGroup", "GitRepository", "OCIRepository", "Kustomization", "ResourceQuota", "LimitRange",
}

func dig(value any, path ...string) any {
	for _, key := range path {
		members, _ := value.(map[string]any)
		value = members[key]
	}
	return value
}

// removalByManifests counts what happens to data when a delete's steps are applied in order.
func removalByManifests(t *testing.T, removal *workflow.Request) (count dataCount) {
	t.Helper()
	lastStep := removal.Files
	if len(removal.Steps) > 0 {
		lastStep = removal.Steps[len(removal.Steps)-1].Files
	}
	live, last := filesBefore(removal.Files), filesBefore(lastStep)
	lastObjects := objectsIn(t, last)
	for _, object := range objectsAsRemoved(t, removal) {
		countObject(t, &count, object.Body)
	}
	for _, object := range objectsIn(t, live) {
		countTerraform(t, &count, object.Body, lastObjects)
	}
	for _, file := range last {
		// The database chart leaves out Delete unless keepData, which this file defines, is false.
		match := regexp.MustCompile(`keepData: .{{ define .* }}(true|false){{ end }}`).FindStringSubmatch(file.Content)
		if match != nil {
			count.add(match[1] == "true")
		}
	}
	return count
}

// objectsAsRemoved gives each Kubernetes object as it last was, since some go a step before the others.
func objectsAsRemoved(t *testing.T, removal *workflow.Request) map[catalog.ObjectRef]catalog.Object {
	t.Helper()
	files := filesBefore(removal.Files)
	for _, step := range removal.Steps {
		files = append(files, filesBefore(step.Files)...)
	}
	objects := map[catalog.ObjectRef]catalog.Object{}
	for _, object := range objectsIn(t, files) {
		if object.Kind != "" {
			objects[object.Ref()] = object
		}
	}
	return objects
}

func filesBefore(diffs []gitwriter.FileDiff) (files []catalog.File) {
	for _, diff := range diffs {
		if diff.Old != nil && !diff.Shared && !catalog.IsRecordPath(diff.Path) {
			files = append(files, catalog.File{Path: diff.Path, Content: *diff.Old})
		}
	}
	return files
}

func objectsIn(t *testing.T, files []catalog.File) []catalog.Object {
	t.Helper()
	objects, err := catalog.ObjectsOf(files...)
	Must(t, err)
	return objects
}

func countObject(t *testing.T, count *dataCount, body any) {
	t.Helper()
	annotation := func(name string) any { return dig(body, "metadata", "annotations", name) }
	switch kind := fmt.Sprint(dig(body, "kind")); kind {
	case "List":
		items, _ := dig(body, "items").([]any)
		for _, item := range items {
			countObject(t, count, item)
		}
	case "Queue", "Bucket", "DBInstance", "Instance":
		count.add(annotation("services.k8s.aws/deletion-policy") == "retain" ||
			dig(body, "spec", "deletionProtection") == true)
	case "StorageBucket", "PubSubTopic":
		count.add(annotation("cnrm.cloud.google.com/deletion-policy") == "abandon")
	case "Database", "Cluster", "MySQLCluster", "PostgresqlCluster", "AutoscalingGroup":
		policies, limited := dig(body, "spec", "managementPolicies").([]any)
		deletes := !limited || slices.Contains(policies, "Delete") || slices.Contains(policies, "*")
		count.add(!deletes || dig(body, "spec", "forProvider", "deletionProtection") == true)
	case "Terraform":
		count.add(dig(body, "spec", "destroyResourcesOnDeletion") != true)
	case "Namespace":
		count.add(strings.Contains(fmt.Sprint(annotation("argocd.argoproj.io/sync-options")), "Delete=false"))
	case "HelmRelease":
		countPreviewChart(t, count, dig(body, "spec", "values"))
	case "Application":
		countPreviewChart(t, count, dig(body, "spec", "source", "helm", "valuesObject"))
	default:
		if !slices.Contains(statelessKinds, kind) {
			t.Errorf("say in this file whether a %s holds data, and what keeps it", kind)
		}
	}
}

// countPreviewChart reads the settings for deletion in the chart that the release installs.
func countPreviewChart(t *testing.T, count *dataCount, values any) {
	t.Helper()
	read := func(name string) string {
		content, err := os.ReadFile("../../deploy/charts/preview-environment/" + name)
		Must(t, err)
		return string(content)
	}
	for _, part := range []string{"bucket", "queue"} {
		if dig(values, part, "enabled") == true {
			count.add(strings.Contains(read("templates/"+part+".yaml")+read("templates/_helpers.tpl"),
				"deletion-policy: retain"))
		}
	}
	if dig(values, "database", "enabled") == true {
		count.add(dig(values, "database", "keepData") == true || !strings.Contains(read("values.yaml"), "keepData: false"))
	}
}

// countTerraform counts one block of the live files. Removing a folder destroys nothing, so what
// counts is whether the last files that are applied still have the block, or let go of its resource.
func countTerraform(t *testing.T, count *dataCount, live map[string]any, last []catalog.Object) {
	t.Helper()
	lastHas := func(matches func(map[string]any) bool) bool {
		return slices.ContainsFunc(last, func(o catalog.Object) bool { return matches(o.Body) })
	}
	sameBlock := func(other map[string]any) bool {
		return other["block"] == live["block"] && fmt.Sprint(other["labels"]) == fmt.Sprint(live["labels"])
	}
	source, _ := dig(live, "attributes", "source").(string)
	switch labels, _ := live["labels"].([]any); {
	case live["block"] == "resource" && labels[0] == "aws_sqs_queue":
		count.add(lastHas(sameBlock) || lastHas(func(other map[string]any) bool {
			address := fmt.Sprintf("%s.%s", labels...)
			return other["block"] == "removed" && strings.Contains(fmt.Sprint(other["attributes"]), address) &&
				strings.Contains(fmt.Sprint(other["blocks"]), "destroy:false")
		}))
	case live["block"] == "resource" && labels[0] == "aws_sqs_queue_redrive_policy": // It is only a setting of a queue.
	case live["block"] == "resource" && labels[0] == "aws_ssoadmin_account_assignment": // It only gives access.
	case strings.Contains(source, "//s3-bucket?"):
		count.add(lastHas(sameBlock))
	case live["block"] == "resource" || (source != "" && !strings.Contains(source, "access")):
		t.Errorf("say in this file whether %v %s holds data", labels, source)
	}
}
