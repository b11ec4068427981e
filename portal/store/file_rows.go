package store

// FileRow is a row that the inventory derives from one file, other than a record.
type FileRow interface {
	Manifest | Definition | Binding
	// PathKey returns the key of the file's path.
	PathKey() string
}

func (m Manifest) PathKey() string   { return m.File }
func (d Definition) PathKey() string { return d.File }
func (b Binding) PathKey() string    { return b.File }

// FilesWithRows lists the keys of a repository's files that have rows of type T.
func FilesWithRows[T FileRow](r Reader, repository string) ([]string, error) {
	return all[string](r.db.Model(new(T)).Distinct("file").Where("repository = ?", repository))
}

// RowsOfFiles lists the rows of type T of some files, which are given by their keys.
func RowsOfFiles[T FileRow](r Reader, files []string) ([]T, error) {
	return inBatches(files, func(batch []string) ([]T, error) { return all[T](r.db.Where("file IN ?", batch)) })
}

// RemoveRowsOfFiles deletes the rows that RowsOfFiles lists.
func RemoveRowsOfFiles[T FileRow](tx Tx, files []string) error { return deleteIn[T](tx, "file", files) }

// RemoveManifests deletes the rows of every type that were read from some files.
func (tx Tx) RemoveManifests(files []string) error {
	if err := RemoveRowsOfFiles[Definition](tx, files); err != nil {
		return err
	}
	if err := RemoveRowsOfFiles[Binding](tx, files); err != nil {
		return err
	}
	return RemoveRowsOfFiles[Manifest](tx, files)
}
