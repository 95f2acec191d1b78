package conformance

import (
	"encoding/xml"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func sampleReport() Report {
	return Report{
		{Case{ID: "a", Rules: []string{"HANDLE-BOUND", "X"}}, Passed, ""},
		{Case{ID: "b\x1b[2J", File: "f", Line: 2, Rules: []string{"HANDLE-BOUND"}, Departs: "joins-words"}, Failed, "step 0\n<diff>"},
		{Case{ID: "c", File: "f", Line: 3}, Skipped, "no files"},
	}
}

func TestWriteText(t *testing.T) {
	const want = `Rules:
  SKIP     (no rule)     0/1
  DEPARTS  HANDLE-BOUND  1/1, and departures 0/1
  ok       X             1/1

Where stet departs from the reference:
  FAIL  joins-words  0/1

SKIP c (f:3)
    no files

FAIL b\x1b[2J (f:2) [HANDLE-BOUND], where stet departs from the reference: joins-words
    step 0
    <diff>

Departures from the reference: 1 failing of 1
Other cases: 0 failing of 1
1 passed, 1 failed, 1 skipped
`
	var got strings.Builder
	if err := sampleReport().WriteText(&got); err != nil {
		t.Fatal(err)
	}
	if d := cmp.Diff(want, got.String()); d != "" {
		t.Errorf("(-want +got):\n%s", d)
	}
	if got := sampleReport()[:1].Summary(); got != "1 passed, 0 failed" {
		t.Errorf("with none skipped, got %q", got)
	}
}

// The one mistake of an implementation that copies the reference stands out.
func TestWriteTextStaysShort(t *testing.T) {
	var report Report
	for i := range 100 {
		report = append(report,
			Result{Case{ID: "d", Rules: []string{"HANDLE-BOUND"}, Departs: "joins-words"}, Failed, "a long\ndiff"},
			Result{Case{ID: "s", Line: i, Rules: []string{"X"}}, Skipped, fmt.Sprintf("step %d: unsupported: no files", i)})
	}
	report = append(report,
		Result{Case{ID: "mine", Line: 7, Rules: []string{"HANDLE-BOUND"}}, Failed, "my diff"},
		Result{Case{ID: "listed", Rules: []string{"X"}}, Known, "a known diff"})
	want := `Rules:
  FAIL   HANDLE-BOUND  0/1, and departures 0/100: An editor keeps its 256 newest handles, counting stale ones.
  KNOWN  X             0/101

Where stet departs from the reference:
  FAIL  joins-words  0/100

SKIP s (line 0) [X], and 99 more
    step 0: unsupported: no files

Failed departures (run a few alone to see their diffs):
` + strings.Repeat("  d: joins-words\n", 100) + `
FAIL mine (line 7) [HANDLE-BOUND]
    my diff

Departures from the reference: 100 failing of 100
Other cases: 1 failing of 2
0 passed, 101 failed, 100 skipped, 1 known to fail
`
	var got strings.Builder
	if err := report.WriteText(&got); err != nil {
		t.Fatal(err)
	}
	if d := cmp.Diff(want, got.String()); d != "" {
		t.Errorf("(-want +got):\n%s", d)
	}
}

func TestWriteJUnit(t *testing.T) {
	var out strings.Builder
	if err := sampleReport().WriteJUnit(&out); err != nil {
		t.Fatal(err)
	}
	var got struct {
		XMLName  xml.Name `xml:"testsuites"`
		Tests    int      `xml:"tests,attr"`
		Failures int      `xml:"failures,attr"`
		Cases    []struct {
			Class   string `xml:"classname,attr"`
			Failure string `xml:"failure"`
		} `xml:"testsuite>testcase"`
	}
	if err := xml.Unmarshal([]byte(out.String()), &got); err != nil {
		t.Fatal(err)
	}
	if got.Tests != 3 || got.Failures != 1 || len(got.Cases) != 3 ||
		got.Cases[2].Class != "HANDLE-BOUND" || got.Cases[2].Failure != "step 0\n<diff>" ||
		!strings.Contains(out.String(), `<property name="departs" value="joins-words">`) ||
		!strings.Contains(out.String(), `<skipped message="no files">`) {
		t.Errorf("got\n%s", out.String())
	}
}
