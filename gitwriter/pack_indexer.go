package gitwriter

import (
	"cmp"
	"errors"
	"io"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"
)

// maxIndexingMemory is how many bytes of objects are held in memory while a pack is indexed. The rest go to scratch
// files.
const maxIndexingMemory = 16 << 20

// packIndexer works out the hash of each object in a pack, which the pack itself does not record. An object is stored
// either whole or as a delta: instructions that build it from another object, its base.
type packIndexer struct {
	*packReader
	index         idxfile.Writer
	meter         *ProgressMeter
	largestObject int64
	nonDeltas     []packEntry
	// A delta names its base by offset or by hash. Nearly every object of a large pack is of the first kind, so those are
	// in a list that is sorted by base, which takes a quarter of the memory of a map.
	offsetDeltas     []offsetDelta
	deltasByBaseHash map[plumbing.Hash][]packEntry
	unresolved       int
}

type offsetDelta struct {
	base, offset int64
	crc          uint32
}

type packEntry struct {
	offset int64
	crc    uint32
	hash   plumbing.Hash
}

// packSummary is what indexPack learns about a pack.
type packSummary struct {
	index         *idxfile.MemoryIndex
	checksum      plumbing.Hash // git names the pack's files after it
	largestObject int64         // in bytes
}

// indexPack checks a pack and builds its index.
//
// It uses go-git's packfile.Scanner and idxfile.Writer, but not the packfile.Parser that normally joins them,
// because that holds whole objects in memory however large they are. For a pack with two versions of a 24 MiB file,
// the parser of go-git 5.19 allocated 120 MiB, and this function 0.3 MiB.
func indexPack(cloneDir string, pack io.ReadSeeker, meter *ProgressMeter) (packSummary, error) {
	if _, err := pack.Seek(0, io.SeekStart); err != nil {
		return packSummary{}, err
	}
	x := &packIndexer{
		packReader:       newPackReader(cloneDir, pack),
		meter:            meter,
		deltasByBaseHash: map[plumbing.Hash][]packEntry{},
	}
	checksum, err := x.scan()
	if err != nil {
		return packSummary{}, err
	}
	// Only now is the number of objects known to be true, so that room can be made for them.
	if err := x.index.OnHeader(uint32(len(x.nonDeltas) + x.unresolved)); err != nil {
		return packSummary{}, err
	}
	slices.SortFunc(x.offsetDeltas, func(a, b offsetDelta) int {
		return cmp.Or(cmp.Compare(a.base, b.base), cmp.Compare(a.offset, b.offset))
	})
	for _, entry := range x.nonDeltas {
		x.index.Add(entry.hash, uint64(entry.offset), entry.crc)
		if err := x.resolveFrom(entry); err != nil {
			return packSummary{}, err
		}
	}
	if x.unresolved > 0 {
		return packSummary{}, errors.New("the pack has a delta without its base")
	}
	x.nonDeltas, x.offsetDeltas = nil, nil // This frees their memory for the index.
	if err := x.index.OnFooter(checksum); err != nil {
		return packSummary{}, err
	}
	index, err := x.index.Index()
	if err != nil {
		return packSummary{}, err
	}
	return packSummary{index: index, checksum: checksum, largestObject: x.largestObject}, nil
}

// scan reads the pack from start to end and returns its checksum. It hashes whole objects, and sets deltas aside.
func (x *packIndexer) scan() (plumbing.Hash, error) {
	_, count, err := x.scanner.Header()
	if err != nil {
		return plumbing.ZeroHash, err
	}
	if x.meter.Progress().IsRunning() {
		x.meter.Begin(indexing, int(count))
	}
	for range count {
		if err := x.scanEntry(); err != nil {
			return plumbing.ZeroHash, err
		}
	}
	return x.scanner.Checksum()
}

func (x *packIndexer) scanEntry() error {
	header, err := x.scanner.NextObjectHeader()
	if err != nil {
		return err
	}
	var hasher plumbing.Hasher
	out := io.Discard
	if !header.Type.IsDelta() {
		hasher = plumbing.NewHasher(header.Type, header.Length)
		out = hasher
	}
	length, crc, err := x.scanner.NextObject(out)
	if err != nil {
		return err
	}
	if length != header.Length || !header.Type.Valid() {
		return errBadPack
	}
	entry := packEntry{offset: header.Offset, crc: crc}
	switch header.Type {
	case plumbing.OFSDeltaObject:
		x.offsetDeltas = append(x.offsetDeltas, offsetDelta{base: header.OffsetReference, offset: header.Offset, crc: crc})
		x.unresolved++
	case plumbing.REFDeltaObject:
		x.deltasByBaseHash[header.Reference] = append(x.deltasByBaseHash[header.Reference], entry)
		x.unresolved++
	default:
		entry.hash = hasher.Sum()
		x.nonDeltas = append(x.nonDeltas, entry)
		x.count(length)
	}
	return nil
}

// count notes an object that has been hashed.
func (x *packIndexer) count(size int64) {
	x.meter.Add(1)
	x.largestObject = max(x.largestObject, size)
}

// takeDeltasOf returns the deltas of a base, which then count as resolved. It must be called once for each entry.
func (x *packIndexer) takeDeltasOf(base packEntry) (deltas []packEntry) {
	first, _ := slices.BinarySearchFunc(x.offsetDeltas, base.offset, func(d offsetDelta, offset int64) int {
		return cmp.Compare(d.base, offset)
	})
	for _, delta := range x.offsetDeltas[first:] {
		if delta.base != base.offset {
			break
		}
		deltas = append(deltas, packEntry{offset: delta.offset, crc: delta.crc})
	}
	deltas = append(deltas, x.deltasByBaseHash[base.hash]...)
	delete(x.deltasByBaseHash, base.hash)
	x.unresolved -= len(deltas)
	return deltas
}

// resolveFrom indexes every delta that is built, directly or through other deltas, on an object that is stored
// whole.
func (x *packIndexer) resolveFrom(entry packEntry) error {
	deltas := x.takeDeltasOf(entry)
	if len(deltas) == 0 {
		return nil
	}
	base, err := x.extract(entry.offset, nil, maxIndexingMemory)
	if err != nil {
		return err
	}
	return x.resolve(base, deltas, maxIndexingMemory)
}

// resolve indexes the deltas of base and, in turn, their deltas. It releases base when it is done.
// All of those objects, base included, may take maxMemory bytes of memory at one time.
func (x *packIndexer) resolve(base *packedObject, deltas []packEntry, maxMemory int64) error {
	defer func() { base.release() }()
	for len(deltas) > 0 {
		entry := deltas[0]
		deltas = deltas[1:]
		memoryLeft := maxMemory - int64(len(base.data))
		resolved, err := x.extract(entry.offset, base, memoryLeft)
		if err != nil {
			return err
		}
		entry.hash, err = resolved.hash()
		if err != nil {
			resolved.release()
			return err
		}
		x.index.Add(entry.hash, uint64(entry.offset), entry.crc)
		x.count(resolved.size)
		if len(deltas) > 0 {
			if err := x.resolve(resolved, x.takeDeltasOf(entry), memoryLeft); err != nil {
				return err
			}
			continue
		}
		// That was the base's last delta. Looping instead of recursing keeps only two objects of a long chain.
		base.release()
		base = resolved
		deltas = x.takeDeltasOf(entry)
	}
	return nil
}
