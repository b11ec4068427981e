package portal

import (
	"slices"

	"countersign/catalog"
)

// Readdress does to typed text what promoting does to answers: ARNs in one environment's account come to name the other's.
func (p *Portal) Readdress(text, from, to string) string {
	source, target := slices.Index(p.Environments(), from), slices.Index(p.Environments(), to)
	if source < 0 || target < 0 {
		return text
	}
	record := catalog.Record{Variables: p.options.Environments[source].Variables, Inputs: catalog.Answers{"text": text}}
	text, _ = promoted(record, p.options.Environments[target]).Inputs["text"].(string)
	return text
}
