package workflow

import (
	"context"

	"countersign/portal/store"
)

// TemplateUsage counts the resources of each template, by the template's name, across all teams.
// It checks no permission, so use the counts to order the catalog and do not show them. Do not change the map.
func (p *Portal) TemplateUsage(ctx context.Context) (map[string]int, error) {
	r := p.db.Read(ctx)
	indexed, err := p.inventoryVersion(r)
	if err != nil {
		return nil, err
	}
	return p.usage.get(indexed, func() (map[string]int, error) {
		counts, err := r.CountResources(store.ResourceQuery{Everything: true})
		usage := map[string]int{}
		for _, count := range counts {
			usage[count.Template] = count.Count
		}
		return usage, err
	})
}
