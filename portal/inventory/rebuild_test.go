package inventory_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"countersign/gitwriter"
	"countersign/portal/company"
	"countersign/portal/inventory"
	"countersign/portal/proposal"
	"countersign/portal/store"
)

// addLargeQueue adds a queue whose record is so large that a rebuild makes a whole batch of it.
func (r *repository) addLargeQueue(name string) {
	queue := subject{environment: "dev", template: queueTemplate, name: name}
	steps := r.propose(proposal.Create, queue, nil).Change.Steps
	for _, file := range steps[0].Files {
		if file.Path == queue.recordPath() {
			*file.New += "# " + strings.Repeat("-", 200_000) + "\n"
		}
	}
	r.merge("create "+name, steps)
}

// beforeEachResource calls do whenever an inventory is about to work out a resource's rows.
func beforeEachResource(index *inventory.Indexer, do func()) {
	index.Watched = nil
	index.Company = func() *company.Company {
		do()
		return acme
	}
}

func TestOtherWritesGoOnDuringTheFirstReadAndSeeOnlyWholeResources(t *testing.T) {
	t.Parallel()
	r := newRepository(t)
	for _, name := range []string{"one", "two", "three"} {
		r.addLargeQueue(name)
	}
	r.catchUp()
	index := r.newInventory(&observer{})
	var seen []int
	beforeEachResource(index, func() {
		err := index.DB.Write(t.Context(), func(tx store.Tx) error {
			if indexed, err := tx.Indexed(repositoryName); indexed != "" || err != nil {
				t.Errorf("the unfinished inventory is said to be of commit %q: %v", indexed, err)
			}
			resources, err := tx.Resources(store.ResourceQuery{Everything: true}, 10)
			for _, resource := range resources {
				holders, err := tx.Holders([]string{inventory.FileKey(repositoryName, resource.Path)})
				if len(holders) != 1 || err != nil {
					t.Errorf("%s is stored without its names: %v", resource.Name, err)
				}
			}
			seen = append(seen, len(resources))
			return err
		})
		if err != nil {
			t.Error(err)
		}
	})
	must(t, index.CatchUp(t.Context()))
	if !slices.Equal(seen, []int{0, 1, 2}) {
		t.Errorf("the other writes saw %v resources, want one write before each was stored", seen)
	}
	r.wantSameIn(index)
}

func TestAnInterruptedFirstReadLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	r := newRepository(t)
	root := r.tip
	r.addLargeQueue("one")
	r.addLargeQueue("two")
	r.catchUp()
	interrupted := r.newInventory(&observer{})
	ctx, crash := context.WithCancel(t.Context())
	defer crash()
	started := 0
	beforeEachResource(interrupted, func() {
		started++
		if started == 2 {
			crash()
		}
	})
	if err := interrupted.CatchUp(ctx); !errors.Is(err, context.Canceled) {
		t.Fatalf("the read ended with %v", err)
	}
	left, err := interrupted.DB.Read(t.Context()).Resources(store.ResourceQuery{Everything: true}, 10)
	if len(left) != 1 {
		t.Fatalf("it left %d resources: %v", len(left), err)
	}

	r.forceBackTo(root, proposal.Files{})
	r.followed = r.newInventory(&observer{})
	r.land(proposal.Create, orders, nil)
	r.catchUp()
	must(t, interrupted.CatchUp(t.Context()))
	r.wantSameIn(interrupted)
}

func (r *repository) forceBackTo(commit gitwriter.SHA, files proposal.Files) {
	must(r.t, r.git.Push(r.t.Context(), gitwriter.RefUpdate{Branch: "main", Old: r.git.Head(), New: commit}))
	r.tip, r.files = commit, files
}

func TestAfterAForcedPushTheOldInventoryIsInUseUntilWhatDiffersIsReplaced(t *testing.T) {
	t.Parallel()
	r := newRepository(t)
	r.land(proposal.Create, orders, nil)
	kept, keptFiles := r.tip, r.files
	r.land(proposal.Create, worker, func(d *proposal.Draft) { d.Inputs["service_account"] = "worker" })
	before := r.resource(orders)
	old, lost := dump(t, r.followed.DB), r.tip

	// Another inventory follows the new history, so that the first sees all of it at once.
	stale := r.followed
	r.forceBackTo(kept, keptFiles)
	r.followed = r.newInventory(&observer{})
	r.addLargeQueue("one")
	r.addLargeQueue("two")
	r.catchUp()
	var meanwhile []string
	beforeEachResource(stale, func() { meanwhile = append(meanwhile, dump(t, stale.DB)) })
	must(t, stale.CatchUp(t.Context()))

	if !slices.Equal(meanwhile, []string{old, old}) {
		t.Errorf("writes during the rebuild saw %q, want the inventory of %s twice", meanwhile, lost.Short())
	}
	r.wantSameIn(stale)
	after, err := stale.DB.Read(t.Context()).Resource(orders.id())
	must(t, err)
	if store.Encode(after) != store.Encode(before) {
		t.Errorf("the queue that the push did not touch went from %+v to %+v", before, after)
	}
}

// wantSameAfterRewrite has an inventory of an earlier commit rebuilt as after a forced push, and compares it with the
// one that has followed.
func (r *repository) wantSameAfterRewrite(index *inventory.Indexer) {
	r.t.Helper()
	lost := strings.Repeat("1", len(r.tip))
	must(r.t, index.DB.Write(r.t.Context(), func(tx store.Tx) error { return tx.SetIndexed(repositoryName, lost) }))
	must(r.t, index.CatchUp(r.t.Context()))
	want, got := dump(r.t, r.followed.DB), dump(r.t, index.DB)
	for _, s := range subjects {
		// It cannot know that data which has left git was destroyed on purpose, so it may reserve more.
		rebuilt, _ := index.DB.Read(r.t.Context()).Resource(s.id())
		followed, _ := r.read().Resource(s.id())
		if rebuilt.Reserved != "" && rebuilt.Reserved != followed.Reserved {
			want, got = withoutLinesAbout(s, want), withoutLinesAbout(s, got)
		}
	}
	if diff := udiff.Unified("followed", "rewritten", want, got); diff != "" {
		r.t.Fatalf("%s\nThe commits were:\n%s", diff, strings.Join(r.log, "\n"))
	}
}

func withoutLinesAbout(s subject, text string) string {
	isAbout := func(line string) bool { return strings.Contains(line, "["+s.String()+"]") }
	return strings.Join(slices.DeleteFunc(strings.Split(text, "\n"), isAbout), "\n")
}
