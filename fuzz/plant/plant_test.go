package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
)

func TestFaultsStillApply(t *testing.T) {
	for _, f := range faults {
		if _, err := f.source("../.."); err != nil {
			t.Error(err)
		}
	}
}

func TestEveryTargetHasAFault(t *testing.T) {
	declaration := regexp.MustCompile(`(?m)^func (Fuzz\w+)`)
	files, _ := filepath.Glob("../*_test.go")
	if len(files) == 0 {
		t.Fatal("the targets are not in the folder above")
	}
	for _, file := range files {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, m := range declaration.FindAllStringSubmatch(string(source), -1) {
			if !slices.ContainsFunc(faults, func(f fault) bool { return f.target == m[1] }) {
				t.Errorf("no fault is meant for %s", m[1])
			}
		}
	}
}
