package gitwriter

import (
	"errors"
	"io"
	"io/fs"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"
	"github.com/go-git/go-git/v5/plumbing/format/objfile"
	"github.com/go-git/go-git/v5/storage/filesystem/dotgit"
	"github.com/hashicorp/golang-lru/v2/simplelru"
)

const maxOpenPacks = 16

// diskReader reads the objects of a clone, packed or loose. It is not safe for concurrent use.
//
// go-git's filesystem storage is not used, because it reads an object without a limit on its size, and builds a map
// of every object in a pack. With go-git 5.19 and a pack of 100,000 objects, reading two of them left it holding 8
// MiB of memory, and this reader 3 MiB.
type diskReader struct {
	*dotgit.DotGit
	dir string
	// indexes holds each pack's index, by the pack's checksum. It is nil until the packs have been listed.
	indexes   map[plumbing.Hash]idxfile.Index
	openPacks *simplelru.LRU[plumbing.Hash, *indexedPack]
	bases     *deltaBaseCache
}

func newDiskReader(dir string) *diskReader {
	closePack := func(_ plumbing.Hash, pack *indexedPack) { _ = pack.file.Close() } // the file was only read
	openPacks, _ := simplelru.NewLRU(maxOpenPacks, closePack)                       // it fails only for a size below 1
	return &diskReader{DotGit: dotgit.New(osfs.New(dir)), dir: dir, openPacks: openPacks, bases: newDeltaBaseCache()}
}

func (d *diskReader) close() { d.openPacks.Purge() }

// read returns plumbing.ErrObjectNotFound if the object is absent. If the object is larger than limit, it returns
// errObjectTooBig without reading the content.
func (d *diskReader) read(hash plumbing.Hash, limit int64) (plumbing.EncodedObject, error) {
	if d.indexes == nil {
		if err := d.loadPackIndexes(); err != nil {
			return nil, err
		}
	}
	for name, index := range d.indexes {
		if offset, err := index.FindOffset(hash); err == nil {
			return d.readPacked(name, offset, limit)
		}
	}
	return d.readLoose(hash, limit)
}

// loadPackIndexes lists the clone's packs, and reads the index of each one that is new.
func (d *diskReader) loadPackIndexes() error {
	names, err := d.ObjectPacks()
	if err != nil {
		return err
	}
	indexes := map[plumbing.Hash]idxfile.Index{}
	for _, name := range names {
		index, loaded := d.indexes[name]
		if !loaded {
			index, err = d.readPackIndex(name)
			if err != nil {
				return err
			}
		}
		indexes[name] = index
	}
	d.indexes = indexes
	return nil
}

func (d *diskReader) readPackIndex(name plumbing.Hash) (idxfile.Index, error) {
	file, err := d.ObjectPackIdx(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	index := idxfile.NewMemoryIndex()
	if err := idxfile.NewDecoder(file).Decode(index); err != nil {
		return nil, err
	}
	return lookupIndex{index}, nil
}

// lookupIndex is a pack's index that does not grow as it is used. go-git's own remembers each object that it has found,
// for reverse look-ups that nothing here makes.
type lookupIndex struct{ *idxfile.MemoryIndex }

func (x lookupIndex) FindOffset(hash plumbing.Hash) (int64, error) {
	once := idxfile.MemoryIndex{
		FanoutMapping: x.FanoutMapping, Names: x.Names, Offset32: x.Offset32, Offset64: x.Offset64,
	}
	return once.FindOffset(hash)
}

func (d *diskReader) readPacked(name plumbing.Hash, offset, limit int64) (plumbing.EncodedObject, error) {
	pack, isOpen := d.openPacks.Get(name)
	if !isOpen {
		file, err := d.ObjectPack(name)
		if err != nil {
			return nil, err
		}
		pack = openPack(d.dir, file, d.indexes[name], d.bases)
		d.openPacks.Add(name, pack)
	}
	return pack.read(offset, limit)
}

func (d *diskReader) readLoose(hash plumbing.Hash, limit int64) (plumbing.EncodedObject, error) {
	file, err := d.Object(hash)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, plumbing.ErrObjectNotFound
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	reader, err := objfile.NewReader(file)
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	kind, size, err := reader.Header()
	if err != nil {
		return nil, err
	}
	if size > limit {
		return nil, errObjectTooBig
	}
	loaded := &plumbing.MemoryObject{}
	loaded.SetType(kind)
	_, err = io.Copy(loaded, reader)
	return loaded, err
}
