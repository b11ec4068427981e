package gitwriter

import (
	"bytes"
	"compress/zlib"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/object"
)

const (
	cachedObjectBytes = 4 * cache.MiByte
	cachedTreeEntries = 30_000
	noSizeLimit       = math.MaxInt64
)

var errObjectTooBig = errors.New("the object is too big")

// objectStore reads and writes the git objects of a clone, and is safe for concurrent use. Objects never change, so
// it holds its lock for only one object at a time.
type objectStore struct {
	dir     string
	damaged atomic.Bool // set when an object is missing or corrupt, until a fetch replaces the clone

	mu             sync.Mutex
	disk           *diskReader
	verified       cache.Object // a cache of objects that are known to match their hash
	trees          map[plumbing.Hash][]object.TreeEntry
	treeEntryCount int
}

func openObjectStore(dir string) *objectStore {
	o := &objectStore{dir: dir}
	o.resetCaches()
	return o
}

func (o *objectStore) resetCaches() {
	o.disk = newDiskReader(o.dir)
	o.verified = cache.NewObjectLRU(cachedObjectBytes)
	o.trees = map[plumbing.Hash][]object.TreeEntry{}
	o.treeEntryCount = 0
}

func (o *objectStore) close() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.disk.close()
}

// removeAll deletes every object. The caller holds the lock, unless no other goroutine can use the store yet.
func (o *objectStore) removeAll() error {
	o.disk.close()
	defer o.resetCaches()
	if err := os.RemoveAll(filepath.Join(o.dir, "objects")); err != nil {
		return err
	}
	o.damaged.Store(false)
	return os.MkdirAll(filepath.Join(o.dir, "objects", "pack"), 0o755)
}

// find returns an object after checking it against its hash. The error is plumbing.ErrObjectNotFound if there is no
// such object of that kind, and errObjectTooBig if it has more than limit bytes.
func (o *objectStore) find(kind plumbing.ObjectType, hash plumbing.Hash, limit int64) (plumbing.EncodedObject, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	found, cached := o.verified.Get(hash)
	if !cached {
		var err error
		found, err = o.disk.read(hash, limit)
		switch {
		case errors.Is(err, plumbing.ErrObjectNotFound), errors.Is(err, errObjectTooBig):
			return nil, err
		case err != nil:
			return nil, o.markDamaged(hash, err.Error())
		case found.Hash() != hash:
			return nil, o.markDamaged(hash, "wrong content")
		}
		o.verified.Put(found)
	}
	switch {
	case kind != found.Type() && kind != plumbing.AnyObject:
		return nil, plumbing.ErrObjectNotFound
	case found.Size() > limit:
		return nil, errObjectTooBig
	}
	return found, nil
}

// require is like find, for an object that a ref or another object points to. If that is absent, the clone is
// damaged.
func (o *objectStore) require(
	kind plumbing.ObjectType, hash plumbing.Hash, limit int64,
) (plumbing.EncodedObject, error) {
	found, err := o.find(kind, hash, limit)
	if errors.Is(err, plumbing.ErrObjectNotFound) {
		return nil, o.markDamaged(hash, "missing")
	}
	return found, err
}

// markDamaged makes the next fetch replace the clone, and returns an error that wraps ErrDamaged.
func (o *objectStore) markDamaged(hash plumbing.Hash, problem string) error {
	o.damaged.Store(true)
	return fmt.Errorf("%w (object %s: %s)", ErrDamaged, hash, problem)
}

func (o *objectStore) requireCommit(hash plumbing.Hash) (*object.Commit, error) {
	return decodeCommit(o.require(plumbing.CommitObject, hash, noSizeLimit))
}

func (o *objectStore) findCommit(hash plumbing.Hash) (*object.Commit, error) {
	return decodeCommit(o.find(plumbing.CommitObject, hash, noSizeLimit))
}

func decodeCommit(encoded plumbing.EncodedObject, err error) (*object.Commit, error) {
	if err != nil {
		return nil, err
	}
	commit := &object.Commit{}
	return commit, commit.Decode(encoded)
}

// readTree returns a folder's entries, which the caller must not change. The zero hash is an empty folder.
func (o *objectStore) readTree(hash plumbing.Hash) ([]object.TreeEntry, error) {
	o.mu.Lock()
	entries, cached := o.trees[hash]
	o.mu.Unlock()
	if cached || hash.IsZero() {
		return entries, nil
	}
	encoded, err := o.require(plumbing.TreeObject, hash, noSizeLimit)
	if err != nil {
		return nil, err
	}
	var tree object.Tree
	if err := tree.Decode(encoded); err != nil {
		return nil, fmt.Errorf("tree %s: %w", hash, err)
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	o.treeEntryCount += len(tree.Entries)
	if o.treeEntryCount > cachedTreeEntries {
		clear(o.trees)
		o.treeEntryCount = len(tree.Entries)
	}
	o.trees[hash] = tree.Entries
	return tree.Entries, nil
}

// readFile returns the content of a tree entry, which must be a plain file of at most MaxBytes.
func (o *objectStore) readFile(path string, entry object.TreeEntry) (string, error) {
	if err := checkKind(path, path, kindInTree(entry.Mode)); err != nil {
		return "", err
	}
	blob, err := o.require(plumbing.BlobObject, entry.Hash, MaxBytes)
	if errors.Is(err, errObjectTooBig) {
		return "", fileTooBig(path)
	}
	if err != nil {
		return "", err
	}
	content, err := contentOf(blob)
	return string(content), err
}

func contentOf(encoded plumbing.EncodedObject) ([]byte, error) {
	reader, err := encoded.Reader()
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	content := make([]byte, encoded.Size())
	_, err = io.ReadFull(reader, content)
	return content, err
}

// compressors use a faster level than go-git's own. Size matters little, because loose objects are soon packed.
var compressors = sync.Pool{New: func() any {
	compressor, _ := zlib.NewWriterLevel(nil, zlib.BestSpeed) // the level is valid
	return compressor
}}

// put stores an object as a loose object, which is a file of its own.
func (o *objectStore) put(encoded plumbing.EncodedObject) (plumbing.Hash, error) {
	hash := encoded.Hash()
	if o.isVerified(hash) {
		return hash, nil
	}
	compressed, err := compressLoose(encoded)
	if err != nil {
		return hash, err
	}
	name := hash.String()
	path := filepath.Join(o.dir, "objects", name[:2], name[2:])
	o.mu.Lock()
	defer o.mu.Unlock()
	if err := writeAtomically(o.dir, path, compressed); err != nil {
		return hash, fmt.Errorf("write to the clone: %w", err)
	}
	o.verified.Put(encoded)
	return hash, nil
}

// compressLoose returns the content of the file that holds a loose object.
func compressLoose(encoded plumbing.EncodedObject) ([]byte, error) {
	content, err := contentOf(encoded)
	if err != nil {
		return nil, err
	}
	var compressed bytes.Buffer
	compressor := compressors.Get().(*zlib.Writer)
	defer compressors.Put(compressor)
	compressor.Reset(&compressed)
	fmt.Fprintf(compressor, "%s %d\x00%s", encoded.Type(), len(content), content)
	if err := compressor.Close(); err != nil {
		return nil, err
	}
	return compressed.Bytes(), nil
}

func (o *objectStore) isVerified(hash plumbing.Hash) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	_, verified := o.verified.Get(hash)
	return verified
}

func (o *objectStore) putBlob(content string) (plumbing.Hash, error) {
	blob := &plumbing.MemoryObject{}
	blob.SetType(plumbing.BlobObject)
	if _, err := io.WriteString(blob, content); err != nil {
		return plumbing.ZeroHash, err
	}
	return o.put(blob)
}

// putEncoded stores a tree or a commit, given its Encode method.
func (o *objectStore) putEncoded(encode func(plumbing.EncodedObject) error) (plumbing.Hash, error) {
	encoded := &plumbing.MemoryObject{}
	if err := encode(encoded); err != nil {
		return plumbing.ZeroHash, err
	}
	return o.put(encoded)
}
