package main

import (
	"cmp"
	"runtime/debug"
)

// release is set by a build outside git, with -ldflags "-X main.release=v1.2.3".
var release string

// version is the release, or else what Go took from git: a tag, or a date and a commit.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return cmp.Or(release, info.Main.Version, "(devel)")
	}
	return cmp.Or(release, "(devel)")
}
