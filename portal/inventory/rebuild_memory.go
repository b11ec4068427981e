package inventory

import (
	"runtime/debug"
	"sync"
)

// smallerHeap counts the rebuilds that are running, because the garbage collector's setting is the whole process's.
var smallerHeap struct {
	sync.Mutex
	users, usualPercent int
}

// keepHeapSmall halves the room that Go leaves for garbage, until restore is called. A rebuild holds something for each
// file of the repository, and by default the heap would grow to twice that.
func keepHeapSmall() (restore func()) {
	smallerHeap.Lock()
	defer smallerHeap.Unlock()
	smallerHeap.users++
	if smallerHeap.users == 1 {
		smallerHeap.usualPercent = debug.SetGCPercent(100) // Setting it is the simplest way to read it.
		debug.SetGCPercent(smallerHeap.usualPercent >> 1)  // The shift leaves -1, which means off, as it is.
	}
	return func() {
		smallerHeap.Lock()
		defer smallerHeap.Unlock()
		smallerHeap.users--
		if smallerHeap.users == 0 {
			debug.SetGCPercent(smallerHeap.usualPercent)
		}
	}
}
