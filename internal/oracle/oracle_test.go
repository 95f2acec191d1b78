package oracle

import (
	"bufio"
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/testenv"
	"github.com/stet-engine/stet/internal/vectors"
)

var (
	opsFlag  = flag.Int("ops", 20_000, "how many operations to compare")
	seedFlag = flag.Uint64("seed", 0, "the seed of the first trial")
)

var schemaNames = []string{"article", "tables", "strict"}

func loadSchema(t *testing.T, name string) *doc.Schema {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name + ".json")
	if err != nil {
		t.Fatal(err)
	}
	s, err := doc.ParseSchema(data)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// A prosemirror is a Node process that runs oracle.js.
type prosemirror struct {
	t   *testing.T
	cmd *exec.Cmd
	in  io.Writer
	out *bufio.Reader
}

func startProseMirror(t *testing.T) *prosemirror {
	cmd := exec.CommandContext(t.Context(), testenv.Program(t, "node"), "oracle.js")
	if _, err := os.Stat("node_modules/prosemirror-transform"); err != nil {
		testenv.Missing(t, "ProseMirror is not installed; run npm ci in internal/oracle")
	}
	cmd.Stderr = os.Stderr
	in, _ := cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { cmd.Wait() })
	return &prosemirror{t, cmd, in, bufio.NewReader(out)}
}

// play plays tl on stet and, meanwhile, on ProseMirror.
func (pm *prosemirror) play(tl trial) (ours, theirs observations) {
	data, _ := json.Marshal(tl)
	watchdog := time.AfterFunc(time.Minute, func() { pm.cmd.Process.Kill() })
	defer watchdog.Stop()
	fmt.Fprintf(pm.in, "%s\n", data)
	ours = tl.play()
	line, err := pm.out.ReadBytes('\n')
	if err == nil {
		err = json.Unmarshal(line, &theirs)
	}
	if err != nil {
		pm.t.Fatalf("no answer from Node: %v\ntrial: %s", err, data)
	}
	return ours, theirs
}

// A verdict is the outcome of comparing a trial's observations.
type verdict struct {
	agreed     int    // ops whose steps, document and inverses agree
	departure  string // the known difference that cut the comparison short
	difference string // any other
}

func compare(tl trial, ours, theirs observations) (v verdict) {
	for i := range max(len(ours), len(theirs)) {
		var a, b observation
		if i < len(ours) && i < len(theirs) {
			a, b = ours[i], theirs[i]
		}
		if a.What == "" || a.What != b.What || !vectors.Same(a.Value, b.Value) {
			if v.departure = departure(tl, a, b); v.departure == "" {
				v.difference = fmt.Sprintf("stet, %s: %s %s\nProseMirror, %s: %s %s", a.What, a.Value, a.Flaw, b.What, b.Value, b.Flaw)
			}
			return v
		}
		if _, ok := tl.op(a.What); ok {
			v.agreed++
		}
	}
	return v
}

// op returns the op whose result an observation is.
func (t trial) op(what string) (Op, bool) {
	for i, op := range t.Ops {
		if what == fmt.Sprint("op ", i) {
			return op, true
		}
	}
	return t.Rival, what == "rival"
}

// departure names the deliberate difference that two unequal observations show, or returns "".
func departure(tl trial, ours, theirs observation) string {
	op, _ := tl.op(ours.What)
	fits := slices.Contains([]string{"replace", "replaceWith", "replaceRange", "replaceRangeWith", "insert", "insertText", "delete", "deleteRange"}, op.Name)
	marks := op.Name == "addMark" || op.Name == "command.toggleMark"
	switch {
	case ours.What != theirs.What:
		return ""
	case (op.Name == "replaceStep" || ours.What == "rival applied") && strings.Contains(ours.Flaw, "structure step would remove"):
		return "only stet refuses a structure step that deletes text"
	case marks && ours.Flaw == "" && theirs.Flaw == "" && bytes.HasPrefix(ours.Value, []byte(`{"steps":[],`)) && sameDoc(ours, theirs):
		return "only ProseMirror makes a mark step that changes nothing"
	case fits && ours.Flaw == "" && strings.Contains(theirs.Flaw, "endless"):
		return "only stet finishes fitting a slice"
	case fits && ours.Flaw == "" && strings.Contains(theirs.Flaw, "Invalid content"):
		return "only stet fits a slice validly"
	case theirs.Flaw == "inexact" && ours.Flaw == "":
		return "only stet's inverse leads back"
	}
	return ""
}

func sameDoc(a, b observation) bool {
	var x, y struct{ Doc json.RawMessage }
	return json.Unmarshal(a.Value, &x) == nil && json.Unmarshal(b.Value, &y) == nil && vectors.Same(x.Doc, y.Doc)
}

func TestAgainstProseMirror(t *testing.T) {
	pm := startProseMirror(t)
	var schemas []*doc.Schema
	for _, name := range schemaNames {
		schemas = append(schemas, loadSchema(t, name))
	}
	agreed, refused, failures, departures := 0, 0, 0, map[string]int{}
	for seed := *seedFlag; agreed < *opsFlag && failures < 10; seed++ {
		i := int(seed) % len(schemas)
		tl := newTrial(schemaNames[i], NewRandom(schemas[i], seed))
		ours, theirs := pm.play(tl)
		v := compare(tl, ours, theirs)
		agreed += v.agreed
		if v.departure != "" {
			departures[v.departure]++
		} else {
			for _, o := range ours {
				if string(o.Value) == `"failed"` {
					refused++
				}
			}
		}
		if v.difference != "" {
			failures++
			differs := func(tl trial) string {
				ours, theirs := pm.play(tl)
				return compare(tl, ours, theirs).difference
			}
			tl = shrink(tl, func(tl trial) bool { return differs(tl) != "" })
			ops, _ := json.Marshal(tl.Ops)
			rival, _ := json.Marshal(tl.Rival)
			t.Errorf("-seed %d, schema %s\ndoc: %v\nops: %s\nrival: %s\n%s", seed, tl.Schema, tl.Doc, ops, rival, differs(tl))
		}
	}
	t.Logf("%d operations agree, of which both refuse %d", agreed, refused)
	for _, name := range slices.Sorted(maps.Keys(departures)) {
		t.Logf("%d times, %s", departures[name], name)
	}
}

// A fault planted in the comparison is found, and shrunk to what shows it.
func TestShrinksAPlantedFault(t *testing.T) {
	s := loadSchema(t, "article")
	differs := func(tl trial) bool {
		ours, theirs := tl.play(), tl.play()
		for i, o := range theirs { // as if one side miscounted two wrappers
			theirs[i].Value = bytes.ReplaceAll(o.Value, []byte(`"insert":2,`), []byte(`"insert":1,`))
		}
		return compare(tl, ours, theirs).difference != ""
	}
	for seed := range uint64(200) {
		if tl := newTrial("article", NewRandom(s, seed)); tl.Doc.Size() > 30 && differs(tl) {
			if tl = shrink(tl, differs); len(tl.Ops) > 1 || tl.Doc.Size() > 10 {
				t.Errorf("seed %d shrinks only to %d ops on %v", seed, len(tl.Ops), tl.Doc)
			}
			return
		}
	}
	t.Error("the fault was not found")
}
