package gitwriter

import (
	"io"
	"math"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"
	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// maxDeltaChain is longer than any chain of deltas that git makes, so only a damaged pack reaches it.
const maxDeltaChain = 10_000

// indexedPack reads objects from a pack that has an index, and applies any deltas that they are stored as.
type indexedPack struct {
	*packReader
	file  io.Closer
	index idxfile.Index
	bases *deltaBaseCache
}

type packFile interface {
	io.ReaderAt
	io.Closer
}

func openPack(cloneDir string, file packFile, index idxfile.Index, bases *deltaBaseCache) *indexedPack {
	// A section reader seeks without a call to the system.
	reader := newPackReader(cloneDir, io.NewSectionReader(file, 0, math.MaxInt64))
	return &indexedPack{packReader: reader, file: file, index: index, bases: bases}
}

// read returns the object at an offset. If it is larger than limit, the error is errObjectTooBig and nothing is
// read.
func (p *indexedPack) read(offset, limit int64) (plumbing.EncodedObject, error) {
	if limit != noSizeLimit {
		size, err := p.size(offset)
		if err != nil {
			return nil, err
		}
		if size > limit {
			return nil, errObjectTooBig
		}
	}
	current, chain, err := p.deltaChain(offset)
	if err != nil {
		return nil, err
	}
	for _, offset := range slices.Backward(chain) {
		next, err := p.extract(offset, current, MaxBytes)
		current.release()
		if err != nil {
			return nil, err
		}
		p.bases.add(packPosition{p.index, offset}, next)
		current = next
	}
	defer current.release()
	return current.encoded()
}

// deltaChain lists the offsets of an entry, its base, that one's base and so on. The list ends with an object that
// is stored whole, or just before one that is in the cache, which is then returned too.
func (p *indexedPack) deltaChain(offset int64) (cached *packedObject, chain []int64, err error) {
	for len(chain) < maxDeltaChain {
		if cached, ok := p.bases.Get(packPosition{p.index, offset}); ok {
			return cached, chain, nil
		}
		chain = append(chain, offset)
		header, err := p.scanner.SeekObjectHeader(offset)
		if err != nil {
			return nil, nil, err
		}
		switch header.Type {
		case plumbing.OFSDeltaObject:
			offset = header.OffsetReference
		case plumbing.REFDeltaObject:
			offset, err = p.index.FindOffset(header.Reference)
			if err != nil {
				return nil, nil, errBadPack
			}
		default:
			return nil, chain, nil
		}
	}
	return nil, nil, errBadPack
}

// packPosition identifies an entry of a pack. The index stands for its pack.
type packPosition struct {
	pack   idxfile.Index
	offset int64
}

// deltaBaseCache holds the objects that were last read from packs, because the next one is often a delta of one of
// them.
type deltaBaseCache struct {
	*simplelru.LRU[packPosition, *packedObject]
	bytes int
}

func newDeltaBaseCache() *deltaBaseCache {
	c := &deltaBaseCache{}
	onEvict := func(_ packPosition, evicted *packedObject) { c.bytes -= cap(evicted.data) }
	c.LRU, _ = simplelru.NewLRU(math.MaxInt, onEvict) // it fails only for a size below 1
	return c
}

func (c *deltaBaseCache) add(position packPosition, base *packedObject) {
	if base.file != nil || cap(base.data) > int(cachedObjectBytes) {
		return
	}
	c.Add(position, base)
	c.bytes += cap(base.data)
	for c.bytes > int(cachedObjectBytes) {
		c.RemoveOldest()
	}
}
