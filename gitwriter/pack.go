package gitwriter

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/storage/memory"
)

// A pack with fewer objects is stored as loose objects. Every look-up searches
// every pack, so a pack for each fetch would make the clone ever slower.
const unpackLimit = 500

// install checks a downloaded pack and adds its objects to the clone. If the
// pack is a whole clone, it replaces what was there.
func (o *objects) install(pack *os.File, whole bool) error {
	index, err := indexPack(pack)
	if err != nil {
		return fmt.Errorf("read the download: %w", err)
	}
	count, err := index.Count()
	if err != nil {
		return err
	}
	if !whole && count < unpackLimit {
		return o.unpack(pack.Name(), index)
	}
	return o.keep(pack, index, whole)
}

// keep moves a pack into the clone.
func (o *objects) keep(pack *os.File, index *idxfile.MemoryIndex, whole bool) error {
	var encoded bytes.Buffer
	if _, err := idxfile.NewEncoder(&encoded).Encode(index); err != nil {
		return err
	}
	// Windows renames no open file.
	if err := cmp.Or(pack.Sync(), pack.Close()); err != nil {
		return err
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if whole {
		if err := o.clear(); err != nil {
			return err
		}
	}
	// Readers look for the pack, so its index comes first.
	base := filepath.Join(o.dir, "objects", "pack", fmt.Sprintf("pack-%x", index.PackfileChecksum))
	if err := writeAtomically(o.dir, base+".idx", encoded.Bytes()); err != nil {
		return err
	}
	if err := os.Rename(pack.Name(), base+".pack"); err != nil {
		return err
	}
	if err := o.disk.findPacks(); err != nil {
		return o.damage(index.PackfileChecksum, err.Error())
	}
	return nil
}

// writeAtomically does not wait for the disk: a clone that a power cut damages is made again.
func writeAtomically(clone, path string, content []byte) error {
	file, err := scratchFile(clone)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	if err = cmp.Or(err, file.Close(), os.MkdirAll(filepath.Dir(path), 0o755)); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		_ = os.Remove(file.Name()) // or else the next start does
	}
	return err
}

func scratchFile(clone string) (*os.File, error) {
	dir := filepath.Join(clone, scratchDir)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	return os.CreateTemp(dir, "")
}

func indexPack(pack *os.File) (*idxfile.MemoryIndex, error) {
	if _, err := pack.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	var writer idxfile.Writer
	parser, err := packfile.NewParser(packfile.NewScanner(pack), &writer)
	if err != nil {
		return nil, err
	}
	if _, err := parser.Parse(); err != nil {
		return nil, err
	}
	return writer.Index()
}

func (o *objects) unpack(path string, index idxfile.Index) error {
	file, err := osfs.Default.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	pack := packfile.NewPackfile(index, nil, file, 0)
	// Commits come last, so that none is found before its files.
	for _, kind := range []plumbing.ObjectType{plumbing.BlobObject, plumbing.TreeObject, plumbing.CommitObject} {
		all, err := pack.GetByType(kind)
		if err != nil {
			return err
		}
		err = all.ForEach(func(encoded plumbing.EncodedObject) error {
			_, err := o.put(encoded)
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// pack encodes the commits, with the trees and files that each adds to its first parent.
func (o *objects) pack(commits []*object.Commit) ([]byte, error) {
	contents := memory.NewStorage()
	var hashes []plumbing.Hash
	add := func(hash plumbing.Hash) error {
		if contents.HasEncodedObject(hash) == nil {
			return nil
		}
		encoded, err := o.load(plumbing.AnyObject, hash, anySize)
		if err == nil {
			hashes = append(hashes, hash)
			_, err = contents.SetEncodedObject(encoded)
		}
		return err
	}
	for _, commit := range commits {
		added, err := o.addedBy(commit)
		if err != nil {
			return nil, err
		}
		for _, hash := range added {
			if err := add(hash); err != nil {
				return nil, err
			}
		}
	}
	var pack bytes.Buffer
	_, err := packfile.NewEncoder(&pack, contents, false).Encode(hashes, 0)
	return pack.Bytes(), err
}

func (o *objects) addedBy(commit *object.Commit) ([]plumbing.Hash, error) {
	var before plumbing.Hash
	if len(commit.ParentHashes) > 0 {
		parent, err := o.commit(commit.ParentHashes[0])
		if err != nil {
			return nil, err
		}
		before = parent.TreeHash
	}
	added := []plumbing.Hash{commit.Hash, commit.TreeHash}
	err := o.compare("", before, commit.TreeHash, func(d difference) {
		if !d.after.Hash.IsZero() && kindInTree(d.after.Mode) != kindSubmodule {
			added = append(added, d.after.Hash)
		}
	})
	return added, err
}
