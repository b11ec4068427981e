package inventory_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"

	"countersign/catalog"
	"countersign/portal/portaltest"
	"countersign/portal/proposal"
)

var seeds = flag.Int("seeds", 4, "how many random histories the property test tries")

const (
	actionsPerSeed       = 60
	actionsPerComparison = 3
)

// Each seed makes a random history of the portal's changes and of changes by hand. Every few actions, the inventory
// that has followed the commits is compared with one that is built from nothing.
func TestFollowingGivesTheSameInventoryAsRebuilding(t *testing.T) {
	t.Parallel()
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			h := &history{repository: newRepository(t), Rand: rand.New(rand.NewPCG(uint64(seed), 13))}
			h.snapshots = []proposal.Files{h.files}
			rewritten := h.newInventory(&observer{})
			rewritten.Watched = nil // It would otherwise keep no resource, as they have all changed recently.

			for range actionsPerSeed / actionsPerComparison {
				for range actionsPerComparison {
					h.act()
				}
				h.wantSameAfterRebuild()
				h.wantSameAfterRewrite(rewritten)
			}
			if h.observer.rebuilds != 1 {
				t.Errorf("the inventory that should follow was rebuilt %d times", h.observer.rebuilds)
			}
		})
	}
}

// history makes random changes to a repository.
type history struct {
	*repository
	*rand.Rand
	// snapshots holds the files after each action, for reverts.
	snapshots []proposal.Files
}

func pick[T any](h *history, choices ...T) T { return choices[h.IntN(len(choices))] }

// There are few resources, so that each goes through a lot.
var subjects = []subject{
	orders, jobs, worker,
	{environment: "prod", template: queueTemplate, name: "orders"},
	{environment: "dev", template: queueTemplate, name: "orders", qualifier: "search"},
}

// act makes one random change.
func (h *history) act() {
	actions := []func(subject){
		h.create, h.create, h.importIt, h.update, h.update, h.transfer, h.delete, h.rollBack,
		h.editFile, h.removeFile, h.moveFile, h.moveFolder, h.unlistFile, h.writeManifest, h.removeManifest,
		h.editRecord, h.breakRecord, h.removeRecord, h.revert,
	}
	// Most actions do nothing in most states, so try until one makes a commit.
	for before := h.tip; h.tip == before; {
		action := pick(h, actions...)
		action(pick(h, subjects...))
	}
	h.snapshots = append(h.snapshots, h.files)
}

// request merges a change unless it is refused. Now and then it stops after the first of several steps.
func (h *history) request(what string, action proposal.Action, s subject, adjust func(*proposal.Draft)) {
	proposed := h.propose(action, s, adjust)
	if proposed == nil {
		return
	}
	steps := proposed.Change.Steps
	if len(steps) > 1 && h.IntN(3) == 0 {
		steps = steps[:1]
		what += " (first step only)"
	}
	h.merge(what+" "+s.String(), steps)
}

func (h *history) chooseSettings(s subject, draft *proposal.Draft) {
	draft.Terms.TTL = pick(h, "", "", "4h", "30d", proposal.NoTTL)
	if h.IntN(4) == 0 {
		lastDay := h.now.AddDate(0, 1, 0).Format("2006-01-02")
		draft.Terms.Exceptions = []catalog.Exception{{Rule: "naming", Until: lastDay, Argument: "It is an old name."}}
	}
	if s.template == roleTemplate {
		draft.Inputs["service_account"] = s.name
		queue := "arn:aws:sqs:eu-west-1:111122223333:" + pick(h, "orders", "job*")
		draft.Inputs["statements"] = portaltest.Statements("sqs:SendMessage", queue)
		return
	}
	// Taking the dead-letter queue away again destroys it.
	draft.Inputs["dead_letter"] = h.IntN(2) == 0
	draft.Inputs = draft.Template.Merge(draft.Inputs, nil)
	draft.Terms.Destroy = draft.Action == proposal.Update
	draft.Terms.Confirm = s.name
}

func (h *history) create(s subject) {
	h.request("Create", proposal.Create, s, func(d *proposal.Draft) { h.chooseSettings(s, d) })
}

func (h *history) importIt(s subject) { h.request("Import", proposal.Import, s, nil) }

func (h *history) update(s subject) {
	h.request("Update", proposal.Update, s, func(d *proposal.Draft) { h.chooseSettings(s, d) })
}

func (h *history) transfer(s subject) {
	team := pick(h, "payments", "search")
	h.request("Transfer", proposal.Update, s, func(d *proposal.Draft) {
		d.Team = catalog.Team{Name: team, Namespace: team}
	})
}

func (h *history) delete(s subject) {
	h.request("Delete", proposal.Delete, s, func(d *proposal.Draft) {
		d.Terms = proposal.Terms{Destroy: h.IntN(2) == 0, Confirm: s.name}
	})
}

func (h *history) rollBack(s subject) {
	h.request("Roll back", proposal.Update, s, func(d *proposal.Draft) {
		if proposal.Unprotected(*d.Previous) {
			d.Rollback = &proposal.Rollback{}
		}
	})
}

// manifestOf picks a file that is named after a resource, wherever it now is. It returns "" if there is none.
func (h *history) manifestOf(s subject) string {
	var found []string
	for _, file := range slices.Sorted(maps.Keys(h.files)) {
		if strings.HasSuffix(file, s.name+".yaml") && strings.Contains(file, s.environment+"/") {
			found = append(found, file)
		}
	}
	if len(found) == 0 {
		return ""
	}
	return pick(h, found...)
}

func (h *history) editFile(s subject) {
	if file := h.manifestOf(s); file != "" {
		h.commitByHand("edit "+file, proposal.Files{file: h.files[file] + "# Edited.\n"})
	}
}

func (h *history) removeFile(s subject) {
	if file := h.manifestOf(s); file != "" {
		h.commitByHand("remove "+file, proposal.Files{file: ""})
	}
}

// moveFile moves or copies a file, and sometimes edits it on the way.
func (h *history) moveFile(s subject) {
	from := h.manifestOf(s)
	if from == "" {
		return
	}
	to := path.Join(pick(h, s.environment+"/payments", s.environment+"/moved", "prod/archive"), path.Base(from))
	files := proposal.Files{from: pick(h, "", "", h.files[from])}
	files[to] = h.files[from] + pick(h, "", "", "# Moved.\n")
	h.commitByHand("move or copy "+from+" to "+to, files)
}

func (h *history) moveFolder(s subject) {
	file := h.manifestOf(s)
	if file == "" {
		return
	}
	from := path.Dir(file)
	to := path.Join(s.environment, pick(h, "payments", "teams/payments"))
	files := proposal.Files{}
	for name, content := range h.files {
		if path.Dir(name) == from {
			files[name] = ""
			files[path.Join(to, path.Base(name))] = content
		}
	}
	h.commitByHand("move "+from+" to "+to, files)
}

// unlistFile takes a file out of its folder's kustomization file, or removes the kustomization file.
func (h *history) unlistFile(s subject) {
	file := h.manifestOf(s)
	kustomization := path.Join(path.Dir(file), "kustomization.yaml")
	unlisted := strings.Replace(h.files[kustomization], path.Base(file), "other.yaml", 1)
	if file != "" {
		h.commitByHand("unlist "+file, proposal.Files{kustomization: pick(h, unlisted, unlisted, "")})
	}
}

func handWrittenPath(s subject) string {
	return s.environment + "/payments/by-hand-" + s.name + ".yaml"
}

func handWrittenQueue(name string) string {
	return fmt.Sprintf(`apiVersion: sqs.services.k8s.aws/v1alpha1
kind: Queue
metadata: {name: %s, namespace: payments}
spec: {queueName: %[1]s}
`, name)
}

const handWrittenRole = `apiVersion: iam.services.k8s.aws/v1alpha1
kind: Role
metadata: {name: worker, namespace: payments}
spec:
  name: worker
  inlinePolicies:
    send: |
      {"Statement": {"Effect": "Allow", "Action": "sqs:*", "Resource": "arn:aws:sqs:eu-west-1:111122223333:orders"}}
`

func (h *history) writeManifest(s subject) {
	content := handWrittenQueue(s.name)
	if s.template == roleTemplate {
		content = handWrittenRole
	}
	h.commitByHand("write "+handWrittenPath(s), proposal.Files{handWrittenPath(s): content})
}

func (h *history) removeManifest(s subject) {
	h.commitByHand("remove "+handWrittenPath(s), proposal.Files{handWrittenPath(s): ""})
}

// editRecord changes a record in a way that leaves it valid.
func (h *history) editRecord(s subject) {
	record, invalid := proposal.ReadRecord(h.files, s.recordPath())
	if invalid != nil || record == nil {
		return
	}
	what := pick(h, "team", "data", "lifetime")
	switch what {
	case "team":
		record.Team = pick(h, "payments", "search")
	case "data":
		record.Identities, record.Retained = nil, nil
	case "lifetime":
		record.Lifetime = &catalog.Lifetime{TTL: "90d", Term: pick(h, 1, 2), OnExpiry: catalog.ExpiryRetain}
	}
	text, err := record.Marshal()
	must(h.t, err)
	h.commitByHand("edit the "+what+" in the record of "+s.String(), proposal.Files{s.recordPath(): text})
}

// breakRecord writes something that is not a record, or is another resource's.
func (h *history) breakRecord(s subject) {
	text := pick(h, "{", "team: search\nnonsense: true\n", h.files[pick(h, jobs, orders).recordPath()]+"# Copied.\n")
	h.commitByHand("overwrite the record of "+s.String(), proposal.Files{s.recordPath(): text})
}

// removeRecord removes a record, with or without a file.
func (h *history) removeRecord(s subject) {
	files := proposal.Files{s.recordPath(): ""}
	what := "the record of " + s.String()
	if file := h.manifestOf(s); file != "" && h.IntN(2) == 0 {
		files[file] = ""
		what += " and " + file
	}
	h.commitByHand("remove "+what, files)
}

// revert puts every file back as it was up to three actions ago.
func (h *history) revert(subject) {
	back := min(1+h.IntN(3), len(h.snapshots)-1)
	files := proposal.Files{}
	for name := range h.files {
		files[name] = ""
	}
	maps.Copy(files, h.snapshots[len(h.snapshots)-1-back])
	h.commitByHand(fmt.Sprint("revert ", back, " actions"), files)
}
