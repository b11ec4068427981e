// Package static holds the stylesheet, the script and the icon that pages load.
package static

import (
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"io/fs"
	"sync"
)

// Files are served under Prefix.
//
//go:embed app.css app.js icon.svg
var Files embed.FS

// Prefix is the path under which the files are served.
const Prefix = "/static/"

// Version changes whenever any of the files does.
var Version = sync.OnceValue(func() string {
	sum := sha256.New()
	names, _ := fs.Glob(Files, "*") // The pattern is valid and the files are compiled in.
	for _, name := range names {
		content, _ := Files.ReadFile(name)
		sum.Write(content)
	}
	return hex.EncodeToString(sum.Sum(nil)[:6])
})

// URL is an address for the file that browsers may cache for ever.
func URL(name string) string { return Prefix + name + "?v=" + Version() }
