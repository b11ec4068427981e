package gitwriter

import (
	"errors"
	"io"
	"io/fs"
	"slices"
	"sort"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"
	"github.com/go-git/go-git/v5/plumbing/format/objfile"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
	"github.com/go-git/go-git/v5/storage/filesystem/dotgit"
	"github.com/hashicorp/golang-lru/v2/simplelru"
)

const openPacks = 16

// disk reads a clone's objects. go-git's own storage would hold a map of every
// packed object in memory, and build that again whenever a pack is added.
type disk struct {
	*dotgit.DotGit
	// indexes is nil until the packs have been listed.
	indexes    map[plumbing.Hash]*packIndex
	open       *simplelru.LRU[plumbing.Hash, *packfile.Packfile]
	deltaBases cache.Object
}

func newDisk(dir string) *disk {
	open, _ := simplelru.NewLRU(openPacks, func(_ plumbing.Hash, pack *packfile.Packfile) { _ = pack.Close() }) // the size is valid, and the file only read
	return &disk{DotGit: dotgit.New(osfs.New(dir)), open: open, deltaBases: cache.NewObjectLRU(cachedObjectBytes)}
}

func (d *disk) close() { d.open.Purge() }

// read gives plumbing.ErrObjectNotFound for an absent object, and errTooBig without reading it.
func (d *disk) read(hash plumbing.Hash, limit int64) (plumbing.EncodedObject, error) {
	if d.indexes == nil {
		if err := d.findPacks(); err != nil {
			return nil, err
		}
	}
	for name, index := range d.indexes {
		if offset, err := index.FindOffset(hash); err == nil {
			return d.readPacked(name, hash, offset, limit)
		}
	}
	return d.readLoose(hash, limit)
}

// findPacks reads the index of each pack that is new.
func (d *disk) findPacks() error {
	names, err := d.ObjectPacks()
	if err != nil {
		return err
	}
	indexes := map[plumbing.Hash]*packIndex{}
	for _, name := range names {
		if indexes[name] = d.indexes[name]; indexes[name] != nil {
			continue
		}
		file, err := d.ObjectPackIdx(name)
		if err != nil {
			return err
		}
		indexes[name] = &packIndex{MemoryIndex: idxfile.NewMemoryIndex()}
		if err := errors.Join(idxfile.NewDecoder(file).Decode(indexes[name].MemoryIndex), file.Close()); err != nil {
			return err
		}
	}
	d.indexes = indexes
	return nil
}

func (d *disk) readPacked(name, hash plumbing.Hash, offset, limit int64) (plumbing.EncodedObject, error) {
	pack, isOpen := d.open.Get(name)
	if !isOpen {
		file, err := d.ObjectPack(name)
		if err != nil {
			return nil, err
		}
		pack = packfile.NewPackfileWithCache(d.indexes[name], nil, file, d.deltaBases, 0)
		d.open.Add(name, pack)
	}
	if limit != anySize {
		if size, err := pack.GetSizeByOffset(offset); err != nil {
			return nil, err
		} else if size > limit {
			return nil, errTooBig
		}
	}
	return pack.Get(hash)
}

func (d *disk) readLoose(hash plumbing.Hash, limit int64) (plumbing.EncodedObject, error) {
	file, err := d.Object(hash)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, plumbing.ErrObjectNotFound
	} else if err != nil {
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
	} else if size > limit {
		return nil, errTooBig
	}
	loaded := &plumbing.MemoryObject{}
	loaded.SetType(kind)
	_, err = io.Copy(loaded, reader)
	return loaded, err
}

// packIndex finds the object at an offset, which each delta needs, with eight bytes for each object.
type packIndex struct {
	*idxfile.MemoryIndex
	// byOffset is sorted. Each holds an offset, and below that the object's place in the index.
	byOffset []uint64
}

const placeBits = 26

func (x *packIndex) FindHash(offset int64) (plumbing.Hash, error) {
	if x.byOffset == nil {
		if err := x.sortByOffset(); err != nil {
			return plumbing.ZeroHash, err
		}
	}
	i, _ := slices.BinarySearch(x.byOffset, uint64(offset)<<placeBits)
	if i == len(x.byOffset) || x.byOffset[i]>>placeBits != uint64(offset) {
		return plumbing.ZeroHash, plumbing.ErrObjectNotFound
	}
	place := uint32(x.byOffset[i] & (1<<placeBits - 1))
	firstByte := sort.Search(len(x.Fanout), func(b int) bool { return x.Fanout[b] > place })
	if firstByte > 0 {
		place -= x.Fanout[firstByte-1]
	}
	return plumbing.Hash(x.Names[x.FanoutMapping[firstByte]][int(place)*len(plumbing.ZeroHash):]), nil
}

func (x *packIndex) sortByOffset() error {
	count := x.Fanout[len(x.Fanout)-1]
	entries, err := x.Entries()
	if err != nil {
		return err
	} else if count >= 1<<placeBits {
		return errors.New("a pack holds more than the limit of 67 million objects")
	}
	byOffset := make([]uint64, count)
	for place := range byOffset {
		entry, err := entries.Next()
		if err != nil {
			return err
		}
		byOffset[place] = entry.Offset<<placeBits | uint64(place)
	}
	slices.Sort(byOffset)
	x.byOffset = byOffset
	return nil
}
