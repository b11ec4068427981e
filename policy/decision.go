package policy

// SecOps is the approver group that decides when the policy names no other.
const SecOps = "secops"

// Decision is the policy's verdict. Its lists are sorted, free of duplicates
// and never nil.
type Decision struct {
	Deny      []Finding     `json:"deny"`
	Warn      []Finding     `json:"warn"`
	Approvals []Requirement `json:"approvals"`
	// Automatic names the operator's rule that approves the request without people.
	Automatic string `json:"automatic,omitempty"`
}

// Finding is one denial or warning.
type Finding struct {
	Rule    string `json:"rule"`
	Message string `json:"message"`
	// Field is a path within the answers, such as statements[0].actions; or
	// reason, team or environment; or empty.
	Field    string `json:"field"`
	Fix      string `json:"fix"`
	Waivable bool   `json:"waivable"`
}

// Requirement asks for Count approvals from one group.
type Requirement struct {
	// Group is an approver group, or team:NAME.
	Group string `json:"group"`
	Count int    `json:"count"`
	// Stage starts at 1.
	Stage  int    `json:"stage"`
	Reason string `json:"reason"`
}
