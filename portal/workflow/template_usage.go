package workflow

import (
	"context"
	"sync"

	"countersign/portal/store"
)

// usageCache holds the counts of TemplateUsage until the inventory reads another commit.
type usageCache struct {
	mu      sync.Mutex
	indexed store.JSON
	counts  map[string]int
}

// TemplateUsage counts the resources of each template, by the template's name, across all teams.
// It checks no permission, so use the counts to order the catalog and do not show them. Do not change the map.
func (p *Portal) TemplateUsage(ctx context.Context) (map[string]int, error) {
	r := p.db.Read(ctx)
	indexed, err := p.inventoryVersion(r)
	if err != nil {
		return nil, err
	}
	cache := &p.usage
	cache.mu.Lock()
	defer cache.mu.Unlock()
	if cache.indexed == indexed {
		return cache.counts, nil
	}
	counts, err := r.CountResources(store.ResourceQuery{Everything: true})
	if err != nil {
		return nil, err
	}
	cache.indexed, cache.counts = indexed, map[string]int{}
	for _, count := range counts {
		cache.counts[count.Template] = count.Count
	}
	return cache.counts, nil
}
