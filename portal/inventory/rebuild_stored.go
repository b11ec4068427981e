package inventory

import (
	"maps"
	"slices"

	"countersign/catalog"
	"countersign/portal/internal/sliceutil"
	"countersign/portal/store"
)

// storedInventory lists what the database held about the repository when a rebuild began. The rebuild takes out
// whatever turns out to be right as it is, and replaces the rest.
type storedInventory struct {
	// resources holds the hash of each resource's record, by id. It is "" if the resource's rows cannot be kept.
	resources map[string]string

	manifests   storedFiles[store.Manifest]
	definitions storedFiles[store.Definition]
	bindings    storedFiles[store.Binding]
}

func (b *rebuilder) listStoredFiles() error {
	r := b.index.DB.Read(b.ctx)
	if err := b.stored.manifests.list(r, b.index.Repository); err != nil {
		return err
	}
	if err := b.stored.definitions.list(r, b.index.Repository); err != nil {
		return err
	}
	return b.stored.bindings.list(r, b.index.Repository)
}

// listStoredResources allows a resource's rows to be kept if nobody had changed it by hand, and if the commits that
// they name are still on the branch.
func (b *rebuilder) listStoredResources() error {
	onBranch := map[string]bool{}
	if !b.isFirstRead() {
		for commit, err := range b.index.Git.History(b.head) {
			if err != nil {
				return err
			}
			onBranch[string(commit.SHA)] = true
		}
	}
	return b.forEachStored(func(r store.Resource) error {
		b.stored.resources[r.ID] = ""
		isUntouched := !r.Removed && !r.Edited && r.RecordEditedIn == "" && r.Reserved == "" && r.Location == ""
		if isUntouched && onBranch[r.CommitSHA] && (r.Rollout.Commit == "" || onBranch[r.Rollout.Commit]) {
			b.stored.resources[r.ID] = catalog.HashContent(string(r.Record))
		}
		return nil
	})
}

// forEachStored visits the repository's resources in the stored inventory, including removed ones.
func (b *rebuilder) forEachStored(visit func(store.Resource) error) error {
	query := store.ResourceQuery{Everything: true, EvenRemoved: true, Repository: b.index.Repository}
	for {
		page, err := b.index.DB.Read(b.ctx).Resources(query, batchSize)
		if err != nil {
			return err
		}
		if len(page) == 0 {
			return nil
		}
		for _, resource := range page {
			query.AfterName, query.AfterID = resource.Name, resource.ID
			if err := visit(resource); err != nil {
				return err
			}
		}
	}
}

// keepResource keeps the stored rows of a plain resource if they come from the same record, and reports whether it did.
func (s storedInventory) keepResource(id string, record catalog.Record) bool {
	hash := s.resources[id]
	if hash == "" || hash != catalog.HashContent(string(store.Encode(record))) {
		return false
	}
	delete(s.resources, id)
	return true
}

// keepFiles keeps the stored rows of each file that has the same ones among the new rows, and takes those out.
func (s storedInventory) keepFiles(r store.Reader, rows *store.InventoryRows) error {
	if err := s.manifests.keepSame(r, &rows.Manifests); err != nil {
		return err
	}
	if err := s.definitions.keepSame(r, &rows.Definitions); err != nil {
		return err
	}
	return s.bindings.keepSame(r, &rows.Bindings)
}

// removeRest deletes all the rows that were not kept.
func (s storedInventory) removeRest(write writeFunc) error {
	if err := removeListed(write, s.manifests, store.RemoveRowsOfFiles[store.Manifest]); err != nil {
		return err
	}
	if err := removeListed(write, s.definitions, store.RemoveRowsOfFiles[store.Definition]); err != nil {
		return err
	}
	if err := removeListed(write, s.bindings, store.RemoveRowsOfFiles[store.Binding]); err != nil {
		return err
	}
	return removeListed(write, s.resources, store.Tx.RemoveResources)
}

// removeListed deletes the rows that a map's keys stand for, and empties the map.
func removeListed[V any](write writeFunc, listed map[string]V, remove func(store.Tx, []string) error) error {
	defer clear(listed)
	return writeBatches(write, slices.Sorted(maps.Keys(listed)), remove)
}

// rememberData remembers the data of the stored resources that were not kept, in case a forced push has taken their
// records away.
func (b *rebuilder) rememberData() error {
	r := b.index.DB.Read(b.ctx)
	for ids := range slices.Chunk(slices.Sorted(maps.Keys(b.stored.resources)), batchSize) {
		resources, err := r.ResourcesByID(ids)
		if err != nil {
			return err
		}
		var withData []store.Resource
		for _, resource := range resources {
			data, err := dataOf(r, resource)
			if err != nil {
				return err
			}
			if len(data) > 0 {
				resource.Reserved = store.Encode(data)
				withData = append(withData, resource)
			}
		}
		if err := b.oldData.add(store.InventoryRows{Resources: withData}); err != nil {
			return err
		}
	}
	return nil
}

// dataOf lists the data of a stored resource that would outlive its record.
func dataOf(r store.Reader, resource store.Resource) ([]catalog.Identity, error) {
	record, err := Record(resource)
	if err != nil {
		return nil, err
	}
	data := survivingData(record)
	if resource.Removed {
		// Its row has the record from before the removal. Only the names that it still holds say what was kept.
		_, data, err = splitByHolder(r, resource.ID, data)
	}
	return data, err
}

// storedFiles holds the keys of the files that have rows of type T.
type storedFiles[T store.FileRow] map[string]bool

func (s *storedFiles[T]) list(r store.Reader, repository string) error {
	keys, err := store.FilesWithRows[T](r, repository)
	*s = storedFiles[T]{}
	for _, key := range keys {
		(*s)[key] = true
	}
	return err
}

// keepSame takes each file whose new rows equal its stored ones out of both the list and the new rows.
func (s *storedFiles[T]) keepSame(r store.Reader, rows *[]T) error {
	files := sliceutil.SortedSet(sliceutil.Map(*rows, T.PathKey))
	stored, err := store.RowsOfFiles[T](r, files)
	if err != nil {
		return err
	}
	surplus := map[T]int{}
	for _, row := range *rows {
		surplus[row]++
	}
	for _, row := range stored {
		surplus[row]--
	}
	differs := map[string]bool{}
	for row, count := range surplus {
		if count != 0 {
			differs[row.PathKey()] = true
		}
	}
	for _, file := range files {
		if !differs[file] {
			delete(*s, file)
		}
	}
	*rows = slices.DeleteFunc(*rows, func(row T) bool { return !differs[row.PathKey()] })
	return nil
}
