package serve

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"countersign/catalog"
	shippedtemplates "countersign/catalog/builtin"
	"countersign/cmd/countersign/internal/serve/config"
)

// noTeam is a name that no team can have. A template that is limited to it cannot be requested.
const noTeam = "(not offered)"

// loadConfiguredCatalog loads the templates that the configuration offers. own holds the company's templates, and is
// nil if it has none. Where the configuration does not fit the templates, it records a problem in c, and may then
// return no catalog and no error.
func loadConfiguredCatalog(c *config.Config, own fs.FS) (*catalog.Catalog, error) {
	names, folders, err := availableTemplates(c, own)
	if err != nil {
		return nil, err
	}
	c.CheckPatterns("catalog.templates", c.Catalog.Templates, names)
	if !c.IsValid("catalog") {
		return nil, nil
	}
	names = slices.DeleteFunc(names, func(name string) bool { return !config.Matches(c.Catalog.Templates, name) })
	loaded, err := loadOfferedTemplates(names, folders...)
	if errors.Is(err, catalog.ErrNoSuchTemplate) && len(c.Catalog.Shipped) == 0 {
		return nil, fmt.Errorf("%w\nTo use a shipped template beside your own, list it under catalog.shipped", err)
	} else if err != nil {
		return nil, err
	}
	offered := slices.DeleteFunc(loaded.Templates(), func(t *catalog.Template) bool {
		return !slices.Contains(names, t.Name)
	})
	c.CheckRouting(offered)
	c.CheckVariableValues(offered)
	c.CheckEmergencyTemplates(offered)
	return loaded, nil
}

// availableTemplates names the templates that catalog.templates chooses from, and the folders to look for them in.
func availableTemplates(c *config.Config, own fs.FS) (names []string, folders []fs.FS, err error) {
	if own == nil && len(c.Catalog.Shipped) == 0 {
		own = shippedtemplates.FS
	}
	if own != nil {
		names, err = catalog.Names(own)
		folders = append(folders, own)
		c.CheckOwnTemplates(names)
	}
	if len(c.Catalog.Shipped) > 0 {
		names = append(names, c.ShippedTemplates()...)
		folders = append(folders, shippedtemplates.FS)
	}
	slices.Sort(names)
	return slices.Compact(names), folders, err
}

// loadOfferedTemplates loads the named templates. A catalog must also hold the templates that those refer to, so they
// are loaded too, but no team may request them.
func loadOfferedTemplates(names []string, folders ...fs.FS) (*catalog.Catalog, error) {
	loaded, err := catalog.LoadNamed(names, folders...)
	if err != nil {
		return nil, err
	}
	for _, template := range loaded.Templates() {
		if !slices.Contains(names, template.Name) {
			template.Teams = []string{noTeam}
		}
	}
	return loaded, nil
}
