package views

import (
	"fmt"
	"maps"
	"net/url"
	"slices"

	"countersign/catalog"
	"countersign/portal/basket"
	"countersign/portal/web/display"
	"countersign/portal/web/form"
	"countersign/portal/web/format"
	"countersign/portal/workflow"
)

// CatalogPage lists the templates that match a search.
type CatalogPage struct {
	Frame
	Search, Category string
	Categories       []string
	Entries          []display.CatalogEntry
	// Deprecated are the matching templates that take no new requests.
	Deprecated []*catalog.Template
	Baskets    []basket.Summary
}

// SignInPage offers the demo's accounts.
type SignInPage struct {
	Frame
	Next string
}

// ConsentPage asks whether the command line may act as the person.
type ConsentPage struct {
	Frame
	Action string
	// Mark is a short code that the terminal shows too.
	Mark string
	// Pasting says that the sign-in code will be shown for pasting, and not sent to a program on this computer.
	Pasting bool
}

// ErrorPage explains why something could not be done.
type ErrorPage struct {
	Frame
	Title, Message string
	// SignIn says that the person has to sign in again.
	SignIn bool
	// Posted is a form that was not accepted. The page shows it, and can send it again.
	Posted url.Values
	// Reload says that the form is not on the page, and that reloading makes the browser send it again.
	Reload bool
}

// typedNames lists the posted values that a person typed or chose.
func (p ErrorPage) typedNames() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(p.Posted)), func(name string) bool {
		return p.Posted.Get(name) == "" || !form.IsTypedValue(name)
	})
}

// AuditPage searches the audit log.
type AuditPage struct {
	Frame
	Filter       workflow.AuditFilter
	Kinds, Teams []string
	Events       workflow.Page[workflow.AuditEvent]
	// CSVURL downloads every event that matches the filter.
	CSVURL string
	// Refusal says which filter cannot be used.
	Refusal *catalog.FieldError
}

func (p AuditPage) isFiltered() bool { return p.Filter != workflow.AuditFilter{} }

// AdminPage shows the health of the portal and of what it depends on.
type AdminPage struct {
	Frame
	Checks []Check
	Jobs   []workflow.StuckJob
	// WithoutTeam is the first page of the resources whose team no longer exists.
	WithoutTeam workflow.Page[workflow.Resource]
	// Transferable says, by id, which of those another team could receive.
	Transferable map[string]bool
	// Retried says that a job has just been queued again.
	Retried bool
}

// Check is one finding of countersign doctor.
type Check struct {
	Subject, Message, Fix string
	Warning, Failed       bool
}

func (c Check) badge() display.Badge {
	switch {
	case c.Failed:
		return display.Badge{Label: "Failed", Tone: display.Bad, Icon: "cross-circle"}
	case c.Warning:
		return display.Badge{Label: "Warning", Tone: display.Warn, Icon: "alert"}
	}
	return display.Badge{Label: "Passed", Tone: display.Good, Icon: "check-circle"}
}

func (p AdminPage) checkSummary() string {
	byTone := map[display.Tone]int{}
	for _, check := range p.Checks {
		byTone[check.badge().Tone]++
	}
	warnings := format.Count(byTone[display.Warn], "warning")
	return fmt.Sprintf("%d passed · %s · %d failed", byTone[display.Good], warnings, byTone[display.Bad])
}

func (p AdminPage) checksBySubject() [][]Check {
	var groups [][]Check
	for _, check := range p.Checks {
		i := slices.IndexFunc(groups, func(group []Check) bool { return group[0].Subject == check.Subject })
		if i < 0 {
			groups = append(groups, []Check{check})
		} else {
			groups[i] = append(groups[i], check)
		}
	}
	return groups
}
