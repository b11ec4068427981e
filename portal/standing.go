package portal

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"

	"countersign/policy"
)

// standing says why a request is where it is, and who can act.
func standing(row RequestRow, cause, obstacle string) string {
	var sentence string
	switch row.State {
	case Open:
		sentence = openStanding(row.Team, row.Policy, row.Seats)
	case Approved:
		if sentence = "Approved."; obstacle == "" {
			sentence = "Approved. Countersign is merging it."
		}
	case ChangesRequested, Outdated:
		sentence = fmt.Sprintf("%s Team %s can revise or cancel it.", cause, row.Team)
	case Failed:
		sentence = fmt.Sprintf("%s Once that is put right, team %s or an admin can retry.", cause, row.Team)
	default:
		sentence = cause
	}
	return strings.TrimSpace(sentence + " " + obstacle)
}

func openStanding(team string, decision policy.Decision, seats []Seats) string {
	if len(decision.Deny) > 0 {
		return fmt.Sprintf("Policy now denies it: %s Team %s can revise it, or retry once that has changed.", decision.Deny[0].Message, team)
	}
	var now, later []string
	for _, s := range seats {
		if s.Missing() == 0 {
			continue
		}
		noun := "approval"
		if len(s.FilledBy) > 0 {
			noun = "more approval"
		}
		phrase := english.Plural(s.Missing(), noun, "") + " from " + GroupLabel(s.Group)
		if s.Later {
			later = append(later, phrase)
		} else {
			now = append(now, phrase)
		}
	}
	sentence := "Waiting for " + english.WordSeries(now, "and")
	if len(later) > 0 {
		sentence += ", then " + english.WordSeries(later, "and")
	}
	return sentence + "."
}
