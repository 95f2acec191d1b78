package fuzz

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stet-engine/stet/doc/htmldoc"
	"github.com/stet-engine/stet/doc/schemas"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/internal/testenv"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/sanitize"
	"github.com/stet-engine/stet/tools"
)

var withDense = flag.Bool("dense", false, "also take the dense inputs in every way in TestCostlyInputs, which takes minutes")

// childVariable tells the test binary to take one input in one way, and exit.
const childVariable = "STET_COSTLY_INPUT"

func TestMain(m *testing.M) {
	if name, way, ok := strings.Cut(os.Getenv(childVariable), "/"); ok {
		all := slices.Concat(blowUps, dense)
		json.NewEncoder(os.Stdout).Encode(take(all[slices.IndexFunc(all, func(c costly) bool { return c.name == name })], way))
		return
	}
	m.Run()
}

// ways returns how c can reach the engine: as a document in a schema, as a file,
// or written into one of the kinds of document.
func (c costly) ways() []string {
	ways := []string{"file", "write 0", "write 1", "write 2"}
	if !c.markdown {
		ways = append(ways, schemas.Names()...)
	}
	return ways
}

// An outcome is what came of a costly input.
type outcome struct {
	Size, Memory int    // in bytes; Memory is all that the process took from the system
	Limit        string // the name of the one that was hit
	Fault        string
}

// memoryFor returns the bytes that input of some size may cost: 256 MB for each MB begun.
func memoryFor(size int) int { return 256 * max(size, 1<<20) }

func take(c costly, way string) outcome {
	text := c.text()
	o := outcome{Size: len(text)}
	if err := capMemory(2 * memoryFor(len(text))); err != nil {
		return outcome{Fault: err.Error()}
	}
	var err error
	if s, ok := schemas.ByName(way); ok {
		_, _, err = htmldoc.Parse(s, text, limit.Limits{})
	} else if way == "file" {
		_, err = editor.OpenBytes(map[bool]string{false: "d.html", true: "d.md"}[c.markdown], []byte(text), editor.Options{})
	} else {
		err = write(inert(way[len(way)-1]-'0'), c.markdown, text)
	}
	if e, ok := errors.AsType[*limit.Error](err); ok && strings.Contains(err.Error(), "limit") && strings.Contains(err.Error(), e.Name) {
		o.Limit = e.Name
	} else if err != nil {
		o.Fault = err.Error()
	}
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	o.Memory = int(stats.Sys)
	return o
}

var namedLimit = regexp.MustCompile(`past the ([\w ]+) limit`)

// write has an agent add text to d. A limit that the answer names becomes a [*limit.Error].
func write(d document, markdown bool, text string) error {
	e, err := d.tryOpen("")
	if err != nil {
		return err
	}
	op := object{"op": "insert", "scope": "document", "position": "after", map[bool]string{false: "html", true: "markdown"}[markdown]: text}
	args, _ := json.Marshal(object{"id": "d", "ops": []object{op}})
	reply := tools.New(tools.Options{}, e).Call(context.Background(), "openleaf_edit", args)
	if reply.Error == "" || strings.Contains(reply.String(), "no text or media is left") {
		return nil
	}
	if m := namedLimit.FindStringSubmatch(reply.String()); m != nil {
		return &limit.Error{Name: m[1]}
	}
	return errors.New(reply.String())
}

// TestCostlyInputs takes each costly input in each way, in a process of its own
// with capped memory. With -v it reports the costliest way for each.
func TestCostlyInputs(t *testing.T) {
	inputs := blowUps
	if *withDense {
		inputs = slices.Concat(blowUps, dense)
	}
	for _, c := range inputs {
		t.Run(c.name, func(t *testing.T) {
			var worst outcome
			var longest time.Duration
			var slowest string
			var limits []string
			for _, way := range c.ways() {
				o, took := inChild(t, c, way)
				if o.Fault != "" {
					t.Errorf("%s: neither a result nor a limit: %s", way, o.Fault)
				}
				if o.Memory > memoryFor(o.Size) {
					t.Errorf("%s: %d bytes took %d MB", way, o.Size, o.Memory>>20)
				}
				if worst.Size, worst.Memory = o.Size, max(worst.Memory, o.Memory); took > longest {
					longest, slowest = took, way
				}
				if name := cmp.Or(o.Limit, "result"); !slices.Contains(limits, name) {
					limits = append(limits, name)
				}
			}
			t.Logf("%d KB: %s; at most %d MB, and %.2f s of CPU (%s)", worst.Size/1000, strings.Join(limits, ", "), worst.Memory>>20, longest.Seconds(), slowest)
		})
	}
}

// TestDenseWrites writes each dense input of HTML into an HTML file, the costliest way for it.
func TestDenseWrites(t *testing.T) {
	for _, c := range dense {
		if c.markdown {
			continue
		}
		o, took := inChild(t, c, fmt.Sprintf("write %d", htmlFile))
		if o.Fault != "" || o.Memory > memoryFor(o.Size) {
			t.Errorf("%s: %d bytes took %d MB: %s", c.name, o.Size, o.Memory>>20, o.Fault)
		}
		t.Logf("%s: %s, %d MB, %.2f s of CPU", c.name, cmp.Or(o.Limit, "result"), o.Memory>>20, took.Seconds())
	}
}

func inChild(t *testing.T, c costly, way string) (o outcome, cpu time.Duration) {
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute) // against a hang, not a measure of speed
	defer cancel()
	cmd := exec.CommandContext(ctx, os.Args[0])
	cmd.Env = append(os.Environ(), childVariable+"="+c.name+"/"+way, "GORACE=atexit_sleep_ms=0")
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		t.Fatal(err)
	}
	if err != nil || json.NewDecoder(bytes.NewReader(out)).Decode(&o) != nil {
		o.Fault = fmt.Sprintf("%v: %.80s", err, out)
	}
	return o, cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
}

func TestCorpusIsWithinLimits(t *testing.T) {
	read := func(pattern string, f func(name, text string) error) {
		for _, name := range testenv.Files(t, pattern) {
			data, err := os.ReadFile(name)
			if err == nil {
				err = f(name, string(data))
			}
			if err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
	open := func(name, text string) error {
		_, err := editor.OpenBytes(name, []byte(text), editor.Options{})
		return err
	}
	read("corpus/html/*.html", func(name, text string) error {
		_, _, err := htmldoc.Parse(schemas.OpenLeaf(), text, limit.Limits{})
		return errors.Join(err, open(name, text))
	})
	read("corpus/markdown/*.md*", func(name, text string) error { return errors.Join(open(name, text), sanitize.Markdown(text).Err()) })
	read("corpus/paste/*.html", func(name, text string) error { return errors.Join(open(name, text), sanitize.HTML(text).Err()) })
}
