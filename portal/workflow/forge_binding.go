package workflow

import (
	"crypto/rand"
	"slices"
	"strings"

	"countersign/portal/store"
)

// updateBinding gives the merge request a new code whenever the change or its plan is a new one, and notes the commits
// that hold that change. Every transition ends with it.
func (t *transition) updateBinding() {
	repo, err := t.portal.repository(t.Repository)
	if err != nil || repo.reviews == nil || t.state().Finished() {
		return
	}
	binding := &t.step.Thread.Binding
	isPushed := t.step.HeadDigest == t.Digest
	if old := *binding; old.Code == "" || old.Digest != t.Digest || old.Plan != t.plan.Seen() {
		*binding = store.ApprovalBinding{Code: rand.Text()[:10], Digest: t.Digest, Plan: t.plan.Seen(), Unread: isPushed}
		if old.Digest == t.Digest {
			binding.Commits = old.Commits
			binding.NeedsCode = old.NeedsCode || (old.Plan != "" && old.Plan != binding.Plan)
		} else {
			// A revision can return to the change that is still on the branch, and then get another plan.
			binding.NeedsCode = isPushed && old.Digest != ""
		}
		// The description shows the code.
		t.requeue = t.requeue || t.step.MRNumber != 0
	}
	if isPushed && !slices.Contains(binding.Commits, t.step.Head) {
		binding.Commits = append(binding.Commits, t.step.Head)
	}
}

// voidUnreadApprovals keeps any approval that is on the merge request now, and has not been read, from counting. Read
// later, it would overrule what its author has decided since. The forge's clock cannot say which came first.
func (t *transition) voidUnreadApprovals() { t.step.Thread.Binding.Code = "" }

var errEditedCommand = Refuse(Conflict, ReasonStaleDigest,
	"The forge says that the comment has changed since it was posted, which others than its author can do. "+
		"Post it again as a new comment.")

// checkBinding refuses a verdict from the merge request that may be about another change or another plan. ByComment
// says that the forge's approvals are comments, and not reviews.
func (req *loadedRequest) checkBinding(entry threadEntry, byComment bool) error {
	binding := req.step.Thread.Binding
	switch {
	case entry.edited:
		return errEditedCommand
	case entry.commit != "" && !slices.Contains(binding.Commits, string(entry.commit)):
		return Refuse(Conflict, ReasonStaleDigest,
			"You reviewed commit %s, which does not hold the current change. Read the change again, then decide.",
			entry.commit.Short())
	case entry.verdict == RequestChanges:
		// An objection lets nothing through, so it needs no more proof.
		return nil
	case entry.code != "" && !strings.EqualFold(entry.code, binding.Code):
		return Refuse(Conflict, ReasonStaleDigest,
			"That is not the code of the current change and plan. Read them again, then decide.")
	}
	problem := whyUnbound(binding, entry, byComment)
	if problem == "" {
		return nil
	}
	return Refuse(Conflict, ReasonStaleDigest, "%s %s", problem, howToApprove(binding, byComment))
}

// whyUnbound says why an approval does not prove what its author read, or is "" if it does.
func whyUnbound(binding store.ApprovalBinding, entry threadEntry, byComment bool) string {
	switch {
	case entry.isCommand && !byComment:
		return "A comment cannot approve here, because this forge does not always show that someone else has edited it."
	case entry.isCommand && entry.code == "":
		return "The command lacks its code."
	case entry.isCommand:
		return ""
	case entry.commit == "":
		return "The forge does not say which commit you approved."
	case binding.Unread:
		return "It may have been given before the current plan arrived, before someone asked for changes or " +
			"withdrew a review, or before the approvals were reset."
	case binding.NeedsCode && entry.code == "":
		return "This commit has had more than one plan, and your review does not say which one you read."
	}
	return ""
}

func howToApprove(binding store.ApprovalBinding, byComment bool) string {
	command := "`countersign approve " + binding.Code + "`"
	switch {
	case byComment:
		return "To approve the change as it is now, post " + command + " as a new comment."
	case binding.NeedsCode:
		return "To approve the change with its current plan, submit a review that approves it, and that starts with " +
			command + "."
	}
	return "To approve the change as it is now, submit a review that approves it."
}
