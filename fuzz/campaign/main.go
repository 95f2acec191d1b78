// Campaign runs stet's fuzz targets for a given time, and reports the executions
// and findings of each.
//
//	go run ./fuzz/campaign -time 45m
//	go run ./fuzz/campaign -time 5m Files Handles
//
// It goes on after a finding, which it keeps in fuzz/testdata/fuzz for "go test"
// to replay. It exits with 1 if there were findings, and with 2 if it could not run.
// An interrupt ends it early, with the report.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
)

const targetsPackage = "github.com/stet-engine/stet/fuzz"

func main() {
	total := flag.Duration("time", 10*time.Minute, "how long to fuzz, shared evenly among the targets")
	workers := flag.Int("workers", runtime.GOMAXPROCS(0), "how many processes fuzz at once")
	flag.Usage = func() {
		fmt.Fprintln(flag.CommandLine.Output(), "Usage: go run ./fuzz/campaign [flags] [TARGET...]")
		flag.PrintDefaults()
	}
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	tallies, err := run(ctx, *total, *workers, flag.Args())
	findings := report(os.Stdout, tallies)
	if err != nil {
		fmt.Fprintln(os.Stderr, "campaign:", err)
		os.Exit(2)
	}
	if findings > 0 {
		os.Exit(1)
	}
}

// run fuzzes the named targets, or all, one after another.
func run(ctx context.Context, total time.Duration, workers int, names []string) ([]tally, error) {
	if total <= 0 || workers <= 0 {
		return nil, errors.New("-time and -workers must be positive")
	}
	scratch, err := os.MkdirTemp("", "stet-campaign")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	f := &fuzzer{binary: filepath.Join(scratch, "fuzz.test.exe"), scratch: scratch, workers: workers, out: os.Stdout}
	if f.dir, err = output(ctx, "go", "list", "-f", "{{.Dir}}", targetsPackage); err != nil {
		return nil, err
	}
	if f.cache, err = output(ctx, "go", "env", "GOCACHE"); err != nil {
		return nil, err
	}
	f.cache = filepath.Join(f.cache, "fuzz", targetsPackage) // where "go test -fuzz" keeps its corpus too
	fmt.Fprintln(f.out, "Building the targets.")
	if _, err := output(ctx, "go", "test", "-c", "-fuzz=.", "-o", f.binary, targetsPackage); err != nil {
		return nil, err
	}
	listed, err := output(ctx, f.binary, "-test.list=^Fuzz")
	if err != nil {
		return nil, err
	}
	targets, err := choose(strings.Fields(listed), names)
	if err != nil {
		return nil, err
	}
	var tallies []tally
	for _, target := range targets {
		t, err := f.fuzz(ctx, target, total/time.Duration(len(targets)))
		if tallies = append(tallies, t); err != nil || ctx.Err() != nil {
			return tallies, err
		}
	}
	var stuck []string
	for _, t := range tallies {
		if t.executions+t.findings == 0 {
			stuck = append(stuck, t.target)
		}
	}
	if stuck != nil {
		return tallies, fmt.Errorf("the time went on replaying the known inputs of %s; give it more", strings.Join(stuck, ", "))
	}
	return tallies, nil
}

// choose returns the targets that names ask for, in any case and with or without "Fuzz".
func choose(all, names []string) ([]string, error) {
	if len(names) == 0 {
		return all, nil
	}
	var chosen []string
	for _, name := range names {
		i := slices.IndexFunc(all, func(t string) bool { return strings.EqualFold(t, name) || strings.EqualFold(t, "Fuzz"+name) })
		if strings.HasPrefix(name, "-") {
			return nil, fmt.Errorf("%s: flags go before the targets", name)
		} else if i < 0 {
			return nil, fmt.Errorf("there is no target %q; the targets are %s", name, strings.Join(all, ", "))
		}
		chosen = append(chosen, all[i])
	}
	return chosen, nil
}

func output(ctx context.Context, name string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w", name, args[0], err)
	}
	return strings.TrimSpace(string(out)), nil
}

// report writes the table of tallies, and returns the number of findings.
func report(out io.Writer, tallies []tally) int {
	if len(tallies) == 0 {
		return 0
	}
	sum := tally{target: "all"}
	for _, t := range tallies {
		sum.time, sum.executions, sum.findings = sum.time+t.time, sum.executions+t.executions, sum.findings+t.findings
	}
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "\nTARGET\tTIME\tEXECUTIONS\tFINDINGS")
	for _, t := range append(tallies, sum) {
		fmt.Fprintf(w, "%s\t%v\t%d\t%d\n", t.target, t.time.Round(time.Second), t.executions, t.findings)
	}
	w.Flush()
	return sum.findings
}
