package simulation

import (
	"fmt"
	"slices"
	"sync"

	"countersign/catalog"
	"countersign/gitwriter"
	"countersign/portal"
	. "countersign/portal/portaltest"
)

// account is a way to sign in, with the humans who may be behind it.
type account struct {
	portal.Actor
	humans []string
}

func otherAccount(person portal.Person, humans ...string) account {
	person.Name, person.Teams = person.ID, []string{"payments"}
	return account{Confirmed(portal.Actor{Person: person}), humans}
}

var (
	dev1    = account{Dev1, []string{"dev1"}}
	secOps1 = account{SecOps1, []string{"secops1"}}
	secOps2 = account{SecOps2, []string{"secops2"}}
	admin   = account{Admin, []string{"admin"}}

	secOps1Elsewhere  = otherAccount(portal.Person{ID: "other|1", Email: "SecOps1@Example.com", Groups: SecOps1.Groups}, "secops1")
	secOps1sPipeline  = otherAccount(portal.Person{ID: "ci|1", Email: SecOps1.Email, Machine: true}, "secops1")
	anonymousPipeline = otherAccount(portal.Person{ID: "ci|2", Machine: true}, "dev1", "secops1")

	requesters = []account{dev1, dev1, dev1, secOps1, secOps1sPipeline, anonymousPipeline}
	reviewers  = []account{secOps2, secOps2, secOps2, secOps1, secOps1, secOps1Elsewhere, secOps1Elsewhere, dev1, admin, anonymousPipeline}
)

var awkwardTexts = []string{"null", "a\"\n---\napiVersion: v1\nkind: ConfigMap", "a\n    b: c", "/approve\n@all Closes #1", "${aws:username}", "1e3"}

// create takes few names, so that requests collide. Policy denies one role in three.
func (s *simulation) create() {
	name := fmt.Sprint("name-", s.random.IntN(8))
	draft := Queue(name)
	if s.random.IntN(3) == 0 {
		draft = Role(name, pick(s, []string{"sqs:SendMessage", "sqs:ReceiveMessage", "*"}), QueueARN("elsewhere"))
	}
	draft.Inputs["description"], draft.Reason = pick(s, awkwardTexts), pick(s, awkwardTexts)
	s.submit(s.newSubmission(draft))
}

func (s *simulation) newSubmission(draft portal.Draft) submission {
	return submission{pick(s, requesters), draft, fmt.Sprint("key-", s.random.Uint64())}
}

// submit sends at once.
func (s *simulation) submit(sent ...submission) {
	made := make([]*portal.Request, len(sent))
	for i, err := range atOnce(len(sent), func(i int) (err error) {
		made[i], err = s.Portal.Submit(s.t.Context(), sent[i].by.Actor, sent[i].draft, sent[i].key)
		return err
	}) {
		if s.expect(err) {
			s.accepted(s.t, sent[i], made[i])
		}
	}
}

func atOnce(count int, do func(i int) error) []error {
	errs := make([]error, count)
	var calls sync.WaitGroup
	for i := range count {
		calls.Go(func() { errs[i] = do(i) })
	}
	calls.Wait()
	return errs
}

// requestMany sends several requests at once, one of them twice, and has them approved at once.
func (s *simulation) requestMany() {
	var sent []submission
	for range 2 + s.random.IntN(2) {
		draft := Queue(fmt.Sprint("burst-", s.random.IntN(100)))
		draft.Inputs["description"] = pick(s, awkwardTexts)
		sent = append(sent, s.newSubmission(draft))
	}
	s.submit(append(sent, sent[0])...)
	s.approveAll()
}

func (s *simulation) resubmit() {
	if len(s.requests) > 0 {
		s.submit(pick(s, s.requests).submission)
	}
}

func (s *simulation) resources() []portal.Resource {
	page, err := s.Portal.Resources(s.t.Context(), Admin, portal.ResourceFilter{Filter: portal.Filter{Limit: 200}})
	Must(s.t, err)
	return page.Items
}

func (s *simulation) onResource(draft func(portal.Resource) portal.Draft) {
	if resources := s.resources(); len(resources) > 0 {
		s.submit(s.newSubmission(draft(pick(s, resources))))
	}
}

func (s *simulation) edit() {
	s.onResource(func(r portal.Resource) portal.Draft {
		return Edit(r.ID, catalog.Answers{"description": pick(s, awkwardTexts)})
	})
}

func (s *simulation) remove() {
	s.onResource(func(r portal.Resource) portal.Draft {
		return With(Removal(r.ID), portal.Terms{Destroy: s.random.IntN(2) == 0, Confirm: r.Name})
	})
}

func (s *simulation) allRequests() []portal.RequestRow {
	page, err := s.Portal.Requests(s.t.Context(), Admin, portal.RequestFilter{Filter: portal.Filter{Limit: 200}})
	Must(s.t, err)
	return page.Items
}

func (s *simulation) unfinished() []portal.RequestRow {
	return slices.DeleteFunc(s.allRequests(), func(r portal.RequestRow) bool { return r.State.Finished() })
}

// onRequest picks an unfinished request that people made.
func (s *simulation) onRequest(do func(*portal.Request)) {
	if rows := slices.DeleteFunc(s.unfinished(), func(r portal.RequestRow) bool { return s.entry(r.ID) == nil }); len(rows) > 0 {
		do(s.Request(pick(s, rows).ID))
	}
}

func (s *simulation) revise() { s.onRequest(s.reviseRequest) }

func (s *simulation) reviseRequest(r *portal.Request) {
	by, amendment := pick(s, requesters), portal.Amendment{Inputs: catalog.Answers{"description": pick(s, awkwardTexts)}}
	if revised, err := s.Portal.Revise(s.t.Context(), by.Actor, r.ID, amendment); s.expect(err) {
		s.revised(revised, by, s.head())
	}
}

func (s *simulation) cancel() { s.onRequest(func(r *portal.Request) { s.cancelRequest(r.ID) }) }

func (s *simulation) cancelRequest(id string) {
	if _, err := s.Portal.Cancel(s.t.Context(), Dev1, id); s.expect(err) {
		s.endApprovals(id, s.head(), func(approval) bool { return true })
	}
}

func (s *simulation) approve() {
	s.onRequest(func(r *portal.Request) { s.approveAs(pick(s, reviewers), r) })
}

func (s *simulation) approveAll() {
	var pages []*portal.Request
	for _, row := range s.unfinished() {
		if row.State == portal.Open {
			pages = append(pages, s.Request(row.ID))
		}
	}
	s.approveAs(pick(s, []account{secOps2, secOps2, secOps1}), pages...)
}

// approveOwn has one human request through one account, and try to approve through another.
func (s *simulation) approveOwn() {
	draft := Queue(fmt.Sprint("own-", s.random.IntN(100)))
	draft.Inputs["description"] = pick(s, awkwardTexts)
	sent := s.newSubmission(draft)
	sent.by = pick(s, []account{secOps1, secOps1sPipeline, anonymousPipeline})
	s.submit(sent)
	s.approveAs(secOps1Elsewhere, s.Request(s.requests[len(s.requests)-1].id))
}

// approveStale approves from a page that was loaded before a revision.
func (s *simulation) approveStale() {
	s.onRequest(func(r *portal.Request) {
		s.reviseRequest(r)
		s.approveAs(secOps2, r)
	})
}

// approveAs approves at once.
func (s *simulation) approveAs(by account, seen ...*portal.Request) {
	head := s.head()
	for i, err := range atOnce(len(seen), func(i int) error {
		_, err := s.Portal.Review(s.t.Context(), by.Actor, seen[i].ID, portal.Approve, seen[i].Digest, "")
		return err
	}) {
		if s.expect(err) {
			s.approved(seen[i], by, head)
		}
	}
}

// withdraw races the merge that an approval has just set off.
func (s *simulation) withdraw() {
	s.onRequest(func(r *portal.Request) {
		s.approveAs(secOps2, r)
		if _, err := s.Portal.Withdraw(s.t.Context(), SecOps2, r.ID); s.expect(err) {
			s.endApprovals(r.ID, s.head(), func(a approval) bool { return a.by.ID == SecOps2.ID })
		}
	})
}

func (s *simulation) object() {
	s.onRequest(func(r *portal.Request) {
		verdict := pick(s, []portal.Verdict{portal.Reject, portal.RequestChanges})
		if _, err := s.Portal.Review(s.t.Context(), SecOps2, r.ID, verdict, r.Digest, pick(s, awkwardTexts)); s.expect(err) {
			s.endApprovals(r.ID, s.head(), func(a approval) bool { return verdict == portal.Reject || a.by.ID == SecOps2.ID })
		}
	})
}

func (s *simulation) confirm() {
	s.onRequest(func(r *portal.Request) {
		_, err := s.Portal.Confirm(s.t.Context(), SecOps2, r.ID, r.Step)
		s.expect(err)
	})
}

// smuggled is what outsiders push to requests' branches.
const smuggled = "dev/payments/smuggled.txt"

func (s *simulation) push(branch, path string) gitwriter.SHA {
	return s.Remote.Commit(branch, map[string]string{path: fmt.Sprintln(s.random.Uint64())})
}

func (s *simulation) pushToTarget() {
	s.pushedByHand(s.push("main", fmt.Sprint("notes/", s.random.IntN(3), ".txt")))
}

func (s *simulation) pushToBranch() {
	s.onRequest(func(r *portal.Request) {
		if r.MergeRequest != nil {
			s.push(r.MergeRequest.Branch, smuggled)
		}
	})
}

// editByHand adds a comment to a managed file, unless a merge comes first.
func (s *simulation) editByHand() {
	const scratch = "by-hand"
	base := s.head()
	files := s.filesAt(base)
	manifests := manifestsIn(files)
	if len(manifests) == 0 {
		return
	}
	path := pick(s, manifests)
	s.Remote.Git("branch", scratch, string(base))
	commit := s.Remote.Commit(scratch, map[string]string{path: files[path] + "# Edited by hand.\n"})
	if _, err := s.Remote.Try("update-ref", "refs/heads/main", string(commit), string(base)); err == nil {
		s.pushedByHand(commit)
	}
	s.Remote.Git("update-ref", "-d", "refs/heads/"+scratch)
}
