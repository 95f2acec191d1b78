package main

import "testing"

func TestFaultsStillApply(t *testing.T) {
	for _, f := range faults {
		if _, err := f.source("../.."); err != nil {
			t.Error(err)
		}
	}
}
