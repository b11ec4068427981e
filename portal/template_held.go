package portal

import (
	"context"

	"countersign/catalog"
	"countersign/portal/store"
)

// TemplateOfferedOrHeld also finds a template that has been withdrawn from the actor's teams, while one of them still has a resource of it.
func (p *Portal) TemplateOfferedOrHeld(ctx context.Context, a Actor, name string) (*catalog.Template, error) {
	rules := p.rules.Load()
	if template, known := rules.catalog.Template(name); known && !sees(a, template) {
		held, err := p.db.Read(ctx).Resources(store.ResourceQuery{Match: store.Match{Template: name}, Teams: a.Teams}, 1)
		if err != nil {
			return nil, err
		}
		if len(held) > 0 {
			return template, nil
		}
	}
	return rules.template(a, name)
}
