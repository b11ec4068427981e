package catalog

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"countersign/catalog/internal/tree"
)

// State is how an object stands with its controller.
type State string

// The states.
const (
	StatePending State = "pending"
	StateReady   State = "ready"
	StateFailed  State = "failed"
	StateDrifted State = "drifted"
)

// Status is what an object's controller reports.
type Status struct {
	State State
	// Message is the controller's own where it has one.
	Message string
	Outputs []Output
	// PendingPlan is the id of a plan that tofu-controller waits to have approved.
	PendingPlan string
	// Since is when a controller that reports no generation (ACK) last reached this state.
	// Only it can tell whether the state is from before a change. It is zero for the others.
	Since time.Time
}

const (
	maxMessage   = 2000
	notSeenYet   = "The controller has not reported on the latest change yet."
	beingDeleted = "It is being deleted."
)

// colours are a terminal's, as in what Terraform prints.
var colours = regexp.MustCompile("\x1b\\[[0-9;]*m")

// ReadStatus reads a Kubernetes object, as the API server gives it, by the rules
// of its controller's family. An object with no status of its own is ready.
func ReadStatus(object map[string]any) Status {
	o := observed(object)
	return o.settle(o.byFamily())
}

// observed is an object from a cluster.
type observed map[string]any

func (o observed) at(keys ...string) any      { return tree.At(map[string]any(o), keys...) }
func (o observed) text(keys ...string) string { return tree.TextAt(map[string]any(o), keys...) }

func (o observed) number(keys ...string) (n int64, ok bool) {
	n, err := strconv.ParseInt(o.text(keys...), 10, 64)
	return n, err == nil
}

// isBehind reports whether the generation that keys lead to is older than the object's.
func (o observed) isBehind(holder observed, keys ...string) bool {
	seen, reported := holder.number(keys...)
	generation, _ := o.number("metadata", "generation")
	return reported && seen < generation
}

// settle applies what holds for every family.
func (o observed) settle(s Status) Status {
	switch {
	case s.State == StateFailed:
	case o.text("metadata", "deletionTimestamp") != "":
		s.State, s.Message = StatePending, beingDeleted
	case s.State != StatePending && o.isBehind(o, "status", "observedGeneration"):
		s.State, s.Message = StatePending, notSeenYet
	}
	s.Message = colours.ReplaceAllString(s.Message, "")
	if short := fmt.Sprintf("%.*s", maxMessage, s.Message); short != s.Message {
		s.Message = short + "…"
	}
	return s
}

type condition struct{ name, status, reason, message, since string }

func (c condition) isTrue() bool  { return c.status == "True" }
func (c condition) isFalse() bool { return c.status == "False" }

// gives is a state with the condition's own words.
func (c condition) gives(state State) Status {
	message := strings.TrimSpace(c.message)
	if state != StateReady {
		message = cmp.Or(message, c.reason)
	}
	return Status{State: state, Message: message}
}

// conditions lists those that describe the object as it is now.
func (o observed) conditions() (current []condition) {
	list, _ := o.at("status", "conditions").([]any)
	for _, item := range list {
		fields, _ := item.(map[string]any)
		c := observed(fields)
		// Flux advances the generation of the status only on success, so a condition's own comes first.
		if _, dated := c.number("observedGeneration"); o.isBehind(c, "observedGeneration") || !dated && o.isBehind(o, "status", "observedGeneration") {
			continue
		}
		current = append(current, condition{c.text("type"), c.text("status"), c.text("reason"), c.text("message"), c.text("lastTransitionTime")})
	}
	return current
}

func (o observed) condition(name string) condition {
	all := o.conditions()
	if i := slices.IndexFunc(all, func(c condition) bool { return c.name == name }); i >= 0 {
		return all[i]
	}
	return condition{}
}

// byReady reads the Ready condition. False is a failure, except for reasons that pass by themselves.
func (o observed) byReady(passing ...string) Status {
	switch ready := o.condition("Ready"); {
	case ready.isTrue():
		return ready.gives(StateReady)
	case ready.isFalse() && !slices.Contains(passing, ready.reason):
		return ready.gives(StateFailed)
	case ready.name != "":
		return ready.gives(StatePending)
	}
	return Status{State: StatePending, Message: notSeenYet}
}

// show adds an output if it has a value. Only fields that never hold a secret are shown.
func (s *Status) show(label string, values ...string) {
	if value := cmp.Or(values...); value != "" {
		s.Outputs = append(s.Outputs, Output{label, value})
	}
}
