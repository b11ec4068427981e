package main

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"countersign/cmd/countersign/client"
	"countersign/policy"
	"countersign/portal"
	"countersign/portal/api"
)

func newReviewCommand() *cobra.Command {
	var flags listFlags
	cmd := &cobra.Command{Use: "review", Short: "List what waits for your approval, oldest first, and decide on it", Args: cobra.NoArgs}
	flags.register(cmd)
	flags.query.Set("scope", string(portal.AwaitingMe))
	cmd.AddCommand(
		newVerdictCommand(portal.Approve, &cobra.Command{
			Use: "approve ID", Short: "Approve the change that you have read", ValidArgsFunction: completeFirst(awaitingRequests),
			Long: "Approve the change that you have read. On a terminal this shows the request and asks.\n" +
				"Elsewhere it needs --digest, which countersign request show prints last.",
		}),
		newVerdictCommand(portal.Reject, &cobra.Command{Use: "reject ID", Short: "Close a request for good"}),
		newVerdictCommand(portal.RequestChanges, &cobra.Command{Use: "request-changes ID", Short: "Send a request back to its team"}),
		newWithdrawCommand(),
	)
	// The list has no digests: one is for whoever has read the change.
	view := listView[api.RequestRow]{
		path:   client.Path("requests"),
		header: []string{"ID", "REQUEST", "TEAM", "ENVIRONMENT", "REQUESTER", "WARNINGS", "MADE"},
		row: func(r api.RequestRow) []string {
			return []string{r.ID, r.Title, r.Team, r.Environment, r.Requester.Name, fmt.Sprint(countWarnings(r.Policy)), humanize.Time(r.CreatedAt)}
		},
		empty: "Nothing waits for your approval.",
	}
	return remoteCommand(cmd, func(ctx context.Context, r remote, _ []string) error { return view.print(ctx, r, flags) })
}

func countWarnings(decision policy.Decision) int { return len(decision.Warn) + len(decision.Waived) }

func newVerdictCommand(verdict portal.Verdict, cmd *cobra.Command) *cobra.Command {
	review := api.NewReview{Decision: verdict}
	cmd.Flags().StringVar(&review.Digest, "digest", "", "the `digest` of the change that you read; it is refused if the request has changed since")
	cmd.Flags().StringVarP(&review.Comment, "comment", "m", "", "`text` for the requester")
	return requestCommand(cmd, func(ctx context.Context, r remote, id string, _ []string) (err error) {
		if !cmd.Flags().Changed("digest") {
			if review.Digest, err = r.digestToReview(ctx, id, verdict); err != nil {
				return err
			}
		}
		reviewed, err := r.Review(ctx, id, review)
		return waitFlags{}.changed(ctx, r, id, reviewed, err)
	})
}

// digestToReview gives the digest of the very answer that it shows, so a revision made meanwhile is refused.
// An objection lets nothing through, and so needs no showing.
func (r remote) digestToReview(ctx context.Context, id string, verdict portal.Verdict) (string, error) {
	if verdict == portal.Approve && !r.interactive() {
		return "", exitWith(exitUsage, "Without a terminal, approving needs --digest. Read the change and its digest with: countersign request show %s", id)
	}
	answer, err := r.Request(ctx, id)
	request := answer.Value
	if err != nil || verdict != portal.Approve {
		return request.Digest, err
	}
	if request.State.Finished() {
		return "", exitWith(exitConflict, "This request is already %s.", request.State)
	}
	printRequest(r.notes, r.Server, request)
	question := fmt.Sprintf("Approve %q in %s", request.Title, request.Environment)
	if warnings := countWarnings(request.Policy); warnings > 0 {
		question += ", with " + english.Plural(warnings, "warning", "") + " above"
	}
	yes, err := r.confirm(ctx, question+"?")
	if err == nil && !yes {
		err = exitWith(exitFailed, "Not approved. Nothing was sent.")
	}
	return request.Digest, err
}

// interactive reports whether a person both sees the notes and types the input.
func (c *console) interactive() bool {
	file, ok := c.in.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && c.notes.terminal
}

// confirm takes only the whole word, so that no stray key decides.
func (c *console) confirm(ctx context.Context, question string) (bool, error) {
	if c.notes.blank(); c.notes.err != nil {
		return false, c.notes.err
	}
	fmt.Fprintf(c.notes.w, "%s Type yes to go on: ", oneLine(question))
	// Reading a terminal cannot be interrupted.
	typed := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(c.in).ReadString('\n')
		typed <- line
	}()
	select {
	case line := <-typed:
		return strings.EqualFold(strings.TrimSpace(line), "yes"), nil
	case <-ctx.Done():
		c.notes.blank()
		return false, context.Cause(ctx)
	}
}

func newWithdrawCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "withdraw ID", Short: "Take back your approval or your request for changes"}
	return requestCommand(cmd, func(ctx context.Context, r remote, id string, _ []string) error {
		withdrawn, err := r.Withdraw(ctx, id)
		return waitFlags{}.changed(ctx, r, id, withdrawn, err)
	})
}
