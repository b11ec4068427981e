package workflow

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"countersign/gitwriter/forge"
)

// A reply is stored with the decision that it explains, and sent afterwards. It ends in a hidden marker, so that after
// a crash the comments show whether it was sent.

func (t *transition) queueReply(key, text string) {
	if text == "" {
		return
	}
	if t.step.Thread.Replies == nil {
		t.step.Thread.Replies = map[string]string{}
	}
	t.step.Thread.Replies[key] = text
}

// queueSummary posts what the description would say as a comment, where the description must not be edited.
func (r *threadReader) queueSummary(t *transition) {
	key := "summary:" + t.step.Thread.Binding.Code
	_, posted := t.step.Thread.Handled[key]
	if posted || !r.repo.hasAtlantisOnGitea() || t.state() != Open || t.AwaitsPlan || t.step.HeadDigest != t.Digest {
		return
	}
	t.markHandled(key, 0)
	t.queueReply(key, "**Ready for review.**\n"+t.portal.describe(r.repo, t.loadedRequest))
}

func (r *threadReader) sendReplies(ctx context.Context, replies map[string]string) error {
	for _, key := range slices.Sorted(maps.Keys(replies)) {
		marker := "<!-- countersign " + key + " -->"
		hasMarker := func(c forge.Comment) bool { return strings.Contains(c.Body, marker) }
		if !slices.ContainsFunc(r.thread.fromBots, hasMarker) {
			if err := r.repo.conversation.Comment(ctx, r.ref(), replies[key]+"\n\n"+marker); err != nil {
				return err
			}
		}
		err := r.update(ctx, func(t *transition) error {
			delete(t.step.Thread.Replies, key)
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// plainRefusals are those whose messages never hold anything that a user typed, so that they need no fence.
var plainRefusals = []Reason{
	ReasonAccountNotLinked, ReasonGroupsUnconfirmed, ReasonOwnRequest, ReasonStaleDigest,
	ReasonAlreadyApproved, ReasonAwaitingPlan, ReasonWrongChannel, ReasonRequestMerging, ReasonNotRevisable,
}

// countedReply tells an approver why the request has not merged. It is "" after the last approval, which shows in the
// commit status.
func (req *loadedRequest) countedReply(entry threadEntry) string {
	if req.state() != Open {
		return ""
	}
	return fmt.Sprintf("**Counted.** @%s, the request needs more approvals before it merges.", entry.account.Name)
}

func notCountedReply(entry threadEntry, refusal *Error) string {
	what := "approval"
	if entry.verdict == RequestChanges {
		what = "request for changes"
	}
	reply := fmt.Sprintf("**Not counted.** @%s, Countersign did not count this %s.", entry.account.Name, what)
	if slices.Contains(plainRefusals, refusal.Reason) {
		return reply + " " + refusal.Message
	}
	quoted, _ := fence(refusal.Message)
	return reply + "\n\n" + quoted
}
