package catalog

import "time"

// Exception waives one rule for one resource.
type Exception struct {
	Rule string `json:"rule"`
	// Until is its last day, as YYYY-MM-DD in UTC.
	Until    string `json:"until"`
	Argument string `json:"argument"`
}

// End is the first moment at which the exception no longer holds, or zero if Until is no date.
func (e Exception) End() time.Time {
	day, err := time.Parse(time.DateOnly, e.Until)
	if err != nil {
		return time.Time{}
	}
	return day.AddDate(0, 0, 1)
}
