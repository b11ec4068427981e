package remote

import (
	"fmt"
	"slices"
	"strconv"

	"countersign/catalog"
	"countersign/cmd/countersign/internal/term"
	"countersign/portal/api"
)

// several returns no items if there is only one, because the request itself then says all there is about it.
func several(items []api.Item) []api.Item {
	if len(items) == 1 {
		return nil
	}
	return items
}

// printItems lists the items, with how far each has got.
func printItems(p *term.Printer, items []api.Item) {
	if len(several(items)) == 0 {
		return
	}
	var rows [][]string
	for _, item := range items {
		status := describeReport(item.Progress)
		if status == "" && item.Landed {
			status = "merged"
		}
		rows = append(rows, []string{strconv.Itoa(item.Number), item.Title, item.Resource, item.Repository, status})
	}
	p.Heading("%d items", len(items))
	p.Table("  ", rows...)
}

// printItemChanges shows what the diff of the whole request does not: the hand-written manifests.
func printItemChanges(p *term.Printer, items []api.Item) {
	for _, item := range several(items) {
		printHandWritten(p, item.HandWritten)
	}
}

// printWholeConsequences is printConsequences for a request or a preview, which may have several items.
func printWholeConsequences(p *term.Printer, whole api.Effects, items []api.Item) {
	printItems(p, items)
	if len(items) > 1 && len(whole.Steps) > 0 {
		p.Line("  They merge in %d steps, in the order shown above.", len(whole.Steps))
		whole.Steps = nil
	}
	printItemConsequences(p, items)
	printConsequences(p, whole)
}

// printItemConsequences leaves out access and data, which are summed up for the whole request.
func printItemConsequences(p *term.Printer, items []api.Item) {
	for _, item := range several(items) {
		item.Data = nil
		item.Destroys = nil
		printConsequencesUnder(p, fmt.Sprintf("Consequences of item %d: %s", item.Number, item.Title), *item.Effects)
	}
}

// outputsOfItems puts each item's name in front of its outputs' labels.
func outputsOfItems(items []api.Item) (outputs []catalog.Output) {
	for _, item := range several(items) {
		for _, output := range withReportedOutputs(item.Outputs, item.Progress) {
			output.Label = item.Template + " " + item.Name + ": " + output.Label
			outputs = append(outputs, output)
		}
	}
	return outputs
}

// withReportedOutputs returns the template's outputs, and those that the cluster has reported.
func withReportedOutputs(fromTemplate []catalog.Output, progress *api.Progress) []catalog.Output {
	outputs := slices.Clone(fromTemplate)
	if progress != nil {
		for _, reported := range progress.Outputs {
			if !slices.ContainsFunc(outputs, func(o catalog.Output) bool { return o.Value == reported.Value }) {
				outputs = append(outputs, reported)
			}
		}
	}
	return outputs
}
