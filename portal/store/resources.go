package store

import "database/sql"

// Indexed returns the commit up to which a repository is indexed, or "".
func (r Reader) Indexed(repository string) (string, error) {
	row, err := optional[Repository](r.db.Where("name = ?", repository))
	return row.Indexed, err
}

// SetIndexed records how far a repository is indexed.
func (tx Tx) SetIndexed(repository, commit string) error {
	return tx.db.Save(&Repository{Name: repository, Indexed: commit}).Error
}

// Resource finds a resource or a tombstone.
func (r Reader) Resource(id string) (Resource, error) { return one[Resource](r.db.Where("id = ?", id)) }

// AddResources indexes resources with the names that they hold.
func (tx Tx) AddResources(resources []Resource, names []ResourceName) error {
	if err := insertAll(tx, resources); err != nil {
		return err
	}
	return insertAll(tx, names)
}

// RemoveResource drops a resource and its names from the index.
func (tx Tx) RemoveResource(id string) error {
	return tx.db.Where("id = ?", id).Delete(&Resource{}).Error
}

// RemoveResources empties a repository's index.
func (tx Tx) RemoveResources(repository string) error {
	return tx.db.Where("repository = ?", repository).Delete(&Resource{}).Error
}

// Holder is a name with the resource that holds it.
type Holder struct {
	ResourceName
	Team      string
	Tombstone bool
}

// Holders lists the resources that hold any of the names.
func (r Reader) Holders(names []string) ([]Holder, error) {
	return byNames(names, func(batch []string) ([]Holder, error) {
		return all[Holder](r.db.Table("resource_names").Select("resource_names.*, resources.team, resources.tombstone").
			Joins("JOIN resources ON resources.id = resource_names.resource_id").Where("resource_names.name IN ?", batch))
	})
}

// TemplateCount is how many resources come from one template.
type TemplateCount struct {
	Template string
	Count    int
}

// Usage counts a team's resources in an environment, but for one. It includes
// those that are being merged and that the index does not have yet.
func (r Reader) Usage(team, environment, except string) ([]TemplateCount, error) {
	return all[TemplateCount](r.db.Raw(`SELECT template, COUNT(*) AS count FROM (
		SELECT id, template FROM resources WHERE team = @team AND environment = @environment AND NOT tombstone
		UNION
		SELECT requests.resource_id, requests.template FROM steps CROSS JOIN requests
		WHERE steps.state = @merging AND requests.id = steps.request_id AND requests.team = @team AND requests.environment = @environment
	) AS held WHERE id <> @except GROUP BY template`,
		sql.Named("team", team), sql.Named("environment", environment), sql.Named("merging", StepMerging), sql.Named("except", except)))
}
