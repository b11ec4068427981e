package policy

import (
	"bytes"
	"encoding/json"
	"time"
)

// Input is everything that the rules may know about one request. It survives
// a round trip through encoding/json, so it can be stored and judged again.
type Input struct {
	// Action is create, update or delete.
	Action string `json:"action"`
	// Authors lists the requester first.
	Authors     []Author `json:"authors"`
	Team        string   `json:"team"`
	Environment string   `json:"environment"`
	// Variables are the environment's: account, region, partition and so on.
	Variables map[string]string `json:"variables"`
	// Teams holds every team's name.
	Teams           []string `json:"teams"`
	Template        string   `json:"template"`
	TemplateVersion int      `json:"template_version"`
	Name            string   `json:"name"`
	// Inputs and PreviousInputs are the answers after and before the change.
	Inputs         map[string]any `json:"inputs"`
	PreviousInputs map[string]any `json:"previous_inputs"`
	Reason         string         `json:"reason"`
	Before         []Object       `json:"before"`
	After          []Object       `json:"after"`
	Inventory      Inventory      `json:"inventory"`
	Time           time.Time      `json:"time"`
}

// UnmarshalJSON reads numbers as json.Number, so that integers keep their digits.
func (in *Input) UnmarshalJSON(data []byte) error {
	type plain Input
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return decoder.Decode((*plain)(in))
}

// Author is someone who wrote or revised the request.
type Author struct {
	ID      string   `json:"id"`
	Email   string   `json:"email"`
	Teams   []string `json:"teams"`
	Groups  []string `json:"groups"`
	Machine bool     `json:"machine"`
}

// Object is one parsed manifest, and the file that holds it.
type Object struct {
	Path string         `json:"path"`
	Body map[string]any `json:"body"`
}

// Inventory counts the team's other resources in the environment, including
// those that are being merged.
type Inventory struct {
	Total      int            `json:"total"`
	ByTemplate map[string]int `json:"by_template"`
}
