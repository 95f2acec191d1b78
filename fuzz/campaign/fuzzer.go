package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// A tally is what came of one target.
type tally struct {
	target               string
	time                 time.Duration
	executions, findings int
}

// A fuzzer runs the test binary of the targets.
//
// Go stops at the first input that fails, and does not start while one in testdata
// still does. So the binary runs in a scratch folder, from which findings are moved out.
type fuzzer struct {
	binary, scratch string
	dir, cache      string // of the targets' source, and of the inputs that reached new code
	workers         int
	out             io.Writer
}

// fuzz runs target for the given time, starting it again after each finding.
func (f *fuzzer) fuzz(ctx context.Context, target string, budget time.Duration) (tally, error) {
	t := tally{target: target}
	for t.time < budget && ctx.Err() == nil {
		start := time.Now()
		failure, err := f.round(ctx, &t, budget-t.time)
		if t.time += time.Since(start); err != nil || failure == "" {
			return t, err
		}
		kept, err := f.keep(target)
		if err != nil {
			return t, err
		}
		if kept == "" && strings.Contains(failure, "context deadline exceeded") {
			break // Go's fuzzer can report the end of its own time as a failure
		}
		t.findings++
		if fmt.Fprintf(f.out, "%s: finding %d\n%s", target, t.findings, failure); kept == "" {
			fmt.Fprintf(f.out, "%s cannot go on, since a seed fails.\n", target)
			break
		}
		fmt.Fprintf(f.out, "Replay it with: go test ./fuzz -run %s/%s\n", target, kept)
	}
	return t, nil
}

var (
	progress = regexp.MustCompile(`^fuzz: elapsed: (\w+), execs: (\d+) .*total: (\d+)`)
	chatter  = regexp.MustCompile(`^\s*(fuzz: |Failing input written|To re-run:|go test -run=|FAIL$|$)`)
)

// round runs the binary once, and returns what it said if it failed.
func (f *fuzzer) round(ctx context.Context, t *tally, budget time.Duration) (failure string, err error) {
	cmd := exec.CommandContext(ctx, f.binary, "-test.run=^$", "-test.fuzz=^"+t.target+"$", "-test.fuzztime="+budget.String(),
		"-test.fuzzminimizetime=40x", "-test.fuzzcachedir="+f.cache, "-test.parallel="+strconv.Itoa(f.workers))
	cmd.Dir = f.scratch
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 10 * time.Second
	pipe, err := cmd.StdoutPipe()
	if err != nil {
		return "", err
	}
	cmd.Stderr = cmd.Stdout
	if err := cmd.Start(); err != nil {
		return "", err
	}
	failure = f.follow(pipe, t)
	if err := cmd.Wait(); err != nil && ctx.Err() == nil {
		return failure + err.Error() + "\n", nil
	}
	return "", nil
}

// follow reads a round's output to its end. It counts and shows the progress, and
// returns the rest.
func (f *fuzzer) follow(r io.Reader, t *tally) string {
	var rest strings.Builder
	earlier, shown := t.executions, time.Duration(0)
	for lines := bufio.NewReader(r); ; {
		line, err := lines.ReadString('\n')
		if m := progress.FindStringSubmatch(line); m != nil {
			elapsed, _ := time.ParseDuration(m[1])
			n, _ := strconv.Atoi(m[2])
			if t.executions = earlier + n; shown == 0 || elapsed >= shown+15*time.Second {
				fmt.Fprintf(f.out, "%s: %v, %d executions, %s inputs in the corpus, %d findings\n", t.target, (t.time + elapsed).Round(time.Second), t.executions, m[3], t.findings)
				shown = elapsed
			}
		} else if !chatter.MatchString(strings.TrimSuffix(line, "\n")) {
			rest.WriteString(line)
		}
		if err != nil {
			return rest.String()
		}
	}
}

// keep moves the input that failed to the targets' testdata, and returns its name,
// or "" if there is none.
func (f *fuzzer) keep(target string) (string, error) {
	from, to := filepath.Join(f.scratch, "testdata", "fuzz", target), filepath.Join(f.dir, "testdata", "fuzz", target)
	entries, _ := os.ReadDir(from)
	if len(entries) == 0 {
		return "", nil
	}
	name := entries[0].Name()
	data, err := os.ReadFile(filepath.Join(from, name))
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(to, 0o777); err != nil {
		return "", err
	}
	if err := os.WriteFile(filepath.Join(to, name), data, 0o666); err != nil {
		return "", err
	}
	// An input of the corpus that has come to fail would stop every round.
	os.Remove(filepath.Join(f.cache, target, name))
	return name, os.RemoveAll(from)
}
