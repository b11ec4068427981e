package store

// Repository records how far the inventory has read a repository.
type Repository struct {
	Name string `gorm:"primaryKey"`
	// Indexed is the last commit that was read.
	Indexed string
	// Format is the InventoryFormat that it was read in.
	Format int
}

// ResourceName says that a resource holds a name, such as a file's path or a name in the cloud. Name is a key from
// package inventory.
type ResourceName struct {
	Name       string `gorm:"primaryKey"`
	ResourceID string `gorm:"primaryKey"`
}

// Manifest says that a hand-written file uses a name. Name and File are keys from package inventory, and File is the
// key of Path.
type Manifest struct {
	Repository, File, Path, Name string
	// ObjectKey and Label are set for a grant that one Kubernetes object makes. They say which object that is.
	ObjectKey, Label string
}

// InvalidRecord is a resource record that cannot be read.
type InvalidRecord struct {
	ResourceID                string `gorm:"primaryKey"`
	Repository, Path, Problem string
	// Team is "" if the record's team is not known.
	Team string
}

// Exception exempts a resource from a policy rule until the end of LastDay.
type Exception struct {
	ResourceID string `gorm:"primaryKey"`
	Rule       string `gorm:"primaryKey"`
	LastDay    string
	Argument   string
}

// InventoryRows are the rows that the inventory derives from some files.
type InventoryRows struct {
	Resources      []Resource
	Names          []ResourceName
	Addresses      []Address
	Links          []Link
	Exceptions     []Exception
	Timers         []Timer
	Manifests      []Manifest
	Definitions    []Definition
	Bindings       []Binding
	InvalidRecords []InvalidRecord
	Objects        []Object
}

// IsEmpty reports whether there are no rows at all.
func (r InventoryRows) IsEmpty() bool {
	return len(r.Resources)+len(r.Names)+len(r.Addresses)+len(r.Links)+len(r.Exceptions)+len(r.Timers)+
		len(r.Manifests)+len(r.Definitions)+len(r.Bindings)+len(r.InvalidRecords)+len(r.Objects) == 0
}

// Indexed returns the last commit of a repository that the inventory has read, or "".
func (r Reader) Indexed(repository string) (string, error) {
	row, err := r.Repository(repository)
	return row.Indexed, err
}

// SetIndexed records the last commit of a repository that the inventory has read.
func (tx Tx) SetIndexed(repository, commit string) error {
	return tx.db.Save(&Repository{Name: repository, Indexed: commit, Format: InventoryFormat}).Error
}

// AddToInventory stores rows. A timer that already exists keeps its time.
func (tx Tx) AddToInventory(rows InventoryRows) error {
	// Resources go first, because other rows refer to them.
	if err := tx.SaveResources(rows.Resources...); err != nil {
		return err
	}
	if err := insertAll(tx, rows.Names); err != nil {
		return err
	}
	if err := tx.addLinks(rows.Links, rows.Addresses); err != nil {
		return err
	}
	if err := insertAll(tx, rows.Exceptions); err != nil {
		return err
	}
	if err := insertAll(tx, rows.Timers); err != nil {
		return err
	}
	if err := insertAll(tx, rows.Manifests); err != nil {
		return err
	}
	if err := insertAll(tx, rows.Definitions); err != nil {
		return err
	}
	if err := insertAll(tx, rows.Bindings); err != nil {
		return err
	}
	if err := insertAll(tx, rows.InvalidRecords); err != nil {
		return err
	}
	return tx.expectObjects(rows.Objects)
}

// ClearResource deletes a resource's names, exceptions, links and addresses. Its own row, timers and objects stay.
func (tx Tx) ClearResource(id string) error {
	if err := deleteWhere[ResourceName](tx, "resource_id = ?", id); err != nil {
		return err
	}
	if err := deleteWhere[Exception](tx, "resource_id = ?", id); err != nil {
		return err
	}
	return tx.SetLinks(id, nil, nil)
}

// RemoveResources deletes resources, with all their rows.
func (tx Tx) RemoveResources(ids []string) error {
	if err := deleteIn[Link](tx, "owner", ids); err != nil {
		return err
	}
	if err := deleteIn[Address](tx, "owner", ids); err != nil {
		return err
	}
	// Foreign keys delete their names, exceptions, timers and objects.
	return deleteIn[Resource](tx, "id", ids)
}

// NameHolder is a name with the resource that holds it.
type NameHolder struct {
	ResourceName
	Team    string
	Removed bool
}

// Holders lists the resources that hold any of the names.
func (r Reader) Holders(names []string) ([]NameHolder, error) {
	return inBatches(names, func(batch []string) ([]NameHolder, error) {
		return all[NameHolder](r.db.Table("resource_names").Select("resource_names.*, resources.team, resources.removed").
			Joins("JOIN resources ON resources.id = resource_names.resource_id").Where("resource_names.name IN ?", batch))
	})
}

// Manifests lists the hand-written files that use any of the names.
func (r Reader) Manifests(names []string) ([]Manifest, error) {
	return inBatches(names, func(batch []string) ([]Manifest, error) {
		return all[Manifest](r.db.Where("name IN ?", batch).Order("repository, path"))
	})
}

// InvalidRecords lists up to limit records that cannot be read: all of them, or those of some teams.
func (r Reader) InvalidRecords(everything bool, teams []string, limit int) ([]InvalidRecord, error) {
	query := r.db.Order("repository, path").Limit(limit)
	if !everything {
		query = whereTeamIn(query, teams...)
	}
	return all[InvalidRecord](query)
}

// ResourceException is an exception with a description of its resource.
type ResourceException struct {
	Exception
	Template, Name, Team, Environment, LocationName string
}

// Exceptions lists up to limit exceptions of the matching resources, those that end soonest first.
func (r Reader) Exceptions(q ResourceQuery, limit int) ([]ResourceException, error) {
	return all[ResourceException](q.apply(r.db).Select("exceptions.*, template, name, team, environment, location_name").
		Joins("JOIN exceptions ON exceptions.resource_id = resources.id").Order("last_day, name, rule").Limit(limit))
}

// InventoryFormat goes up whenever the inventory starts to derive more from a repository's files. An inventory that was
// stored in an older format is then upgraded.
const InventoryFormat = 4

// Repository returns a repository's row, or the zero value if the repository has not been read yet.
func (r Reader) Repository(name string) (Repository, error) {
	return optional[Repository](r.db.Where("name = ?", name))
}

// ManifestNames lists the names that one hand-written file uses. The file is given by the key of its path.
func (r Reader) ManifestNames(file string) ([]string, error) {
	return all[string](r.db.Model(&Manifest{}).Select("name").Where("file = ?", file))
}

// SetInvalidRecords replaces the list of a repository's records that cannot be read.
func (tx Tx) SetInvalidRecords(repository string, records []InvalidRecord) error {
	if err := deleteWhere[InvalidRecord](tx, "repository = ?", repository); err != nil {
		return err
	}
	return insertAll(tx, records)
}

// InvalidRecord returns why a resource's record cannot be read, or the zero value if it can.
func (r Reader) InvalidRecord(resource string) (InvalidRecord, error) {
	return optional[InvalidRecord](r.db.Where("resource_id = ?", resource))
}

// RemoveInvalidRecord forgets that a resource's record could not be read.
func (tx Tx) RemoveInvalidRecord(resource string) error {
	return deleteWhere[InvalidRecord](tx, "resource_id = ?", resource)
}

// ManifestPaths lists a repository's hand-written files that hold a named object.
func (r Reader) ManifestPaths(repository string) (paths []string, err error) {
	err = r.db.Model(&Manifest{}).Where("repository = ?", repository).Distinct().Pluck("path", &paths).Error
	return paths, err
}

// ResourcesWithKinds lists a repository's resources that have a Kubernetes object of any of these kinds.
func (r Reader) ResourcesWithKinds(repository string, kinds []string) ([]Resource, error) {
	owners := r.db.Model(&Object{}).Select("resource_id").Where("kind IN ?", kinds)
	return all[Resource](r.db.Where("repository = ? AND id IN (?)", repository, owners))
}
