package main

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestFollowCountsAcrossRounds(t *testing.T) {
	const round = `fuzz: elapsed: 0s, gathering baseline coverage: 0/9 completed
fuzz: elapsed: 3s, execs: 100 (33/sec), new interesting: 1 (total: 10)
fuzz: elapsed: 1m2s, execs: 2500 (40/sec), new interesting: 2 (total: 11)
--- FAIL: FuzzX (62.01s)
    x_test.go:1: wrong

    Failing input written to testdata/fuzz/FuzzX/ab
    To re-run:
    go test -run=FuzzX/ab
FAIL
`
	var shown strings.Builder
	f, sum := &fuzzer{out: &shown}, tally{target: "FuzzX", executions: 7}
	if got, want := f.follow(strings.NewReader(round), &sum), "--- FAIL: FuzzX (62.01s)\n    x_test.go:1: wrong\n"; got != want {
		t.Errorf("the failure is %q, want %q", got, want)
	}
	if sum.executions != 2507 || !strings.Contains(shown.String(), "FuzzX: 1m2s, 2507 executions") {
		t.Errorf("counted %d executions, want 2507, and showed %q", sum.executions, &shown)
	}
}

func TestKeepMovesTheFinding(t *testing.T) {
	f := &fuzzer{scratch: t.TempDir(), dir: t.TempDir(), cache: t.TempDir()}
	found := filepath.Join(f.scratch, "testdata", "fuzz", "FuzzX")
	if err := os.MkdirAll(found, 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(found, "ab"), []byte("input"), 0o666); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"ab", ""} {
		if got, err := f.keep("FuzzX"); got != want || err != nil {
			t.Errorf("keep = %q, %v, want %q", got, err, want)
		}
	}
	if data, err := os.ReadFile(filepath.Join(f.dir, "testdata", "fuzz", "FuzzX", "ab")); string(data) != "input" {
		t.Errorf("kept %q, %v", data, err)
	}
}

func TestChoose(t *testing.T) {
	all := []string{"FuzzHTML", "FuzzFiles"}
	if got, err := choose(all, []string{"files", "FuzzHTML"}); err != nil || !slices.Equal(got, []string{"FuzzFiles", "FuzzHTML"}) {
		t.Errorf("choose = %q, %v", got, err)
	}
	if _, err := choose(all, []string{"File"}); err == nil {
		t.Error("an unknown target is accepted")
	}
}

func TestReportSumsFindings(t *testing.T) {
	if got := report(io.Discard, []tally{{findings: 2}, {}, {findings: 1}}); got != 3 {
		t.Errorf("report = %d, want 3", got)
	}
}
