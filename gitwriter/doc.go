// Package gitwriter describes a change to a repository and turns it into commits.
package gitwriter
