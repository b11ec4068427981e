package main

import "testing"

// The hunt takes minutes, so CI only sees to it that it can still be run.
func TestEachBugStillHasItsPlace(t *testing.T) {
	for _, b := range bugs {
		if _, err := b.planted("../../.."); err != nil {
			t.Error(err)
		}
	}
}
