//go:build !wasm

// Command conform runs conformance cases against stet's Go engine, its browser
// build, anybody's page, or a program in any language.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/stet-engine/stet/conformance"
	"github.com/stet-engine/stet/conformance/browser"
	"github.com/stet-engine/stet/conformance/engine"
	"github.com/stet-engine/stet/conformance/stdio"
	"github.com/stet-engine/stet/internal/chromium"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second interrupt does not wait for the report
	os.Exit(run(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

// run runs a command line, and returns the exit status.
func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	c, err := parse(args, stderr)
	if errors.Is(err, flag.ErrHelp) {
		return 0
	} else if err != nil {
		return 2
	}
	report, err := c.run(ctx, newProgress(stderr))
	if err == nil {
		err = errors.Join(writeText(stdout, report), c.writeJUnit(report))
	}
	if err != nil {
		fmt.Fprintln(stderr, "conform:", err)
	}
	if err != nil || ctx.Err() != nil || report.Count(conformance.Failed) > 0 {
		return 1
	}
	return 0
}

// run runs the chosen cases. If ctx ends, the report has those that finished before.
func (c config) run(ctx context.Context, progress *progress) (conformance.Report, error) {
	all, err := c.load()
	if err != nil {
		return nil, err
	}
	known, err := c.readKnown(all, progress)
	if err != nil {
		return nil, err
	}
	cases := slices.DeleteFunc(all, c.leavesOut)
	if len(cases) == 0 {
		return nil, errors.New("no case is left to run: check -profile, -run and -skip-departures")
	}

	pageErrors := &pageErrors{progress: progress}
	impl, stop, err := c.open(ctx, pageErrors.add, progress)
	if err != nil {
		return nil, err
	}
	defer stop()
	defer progress.clear()

	var report conformance.Report
	for _, next := range cases {
		pageErrors.startCase(next.ID)
		result := conformance.RunCase(ctx, impl, next)
		if ctx.Err() != nil {
			progress.notef("interrupted: the report has the first %d of %d cases", len(report), len(cases))
			break
		}
		report = append(report, known.Judge(pageErrors.annotate(result)))
		progress.update(report, len(cases))
	}
	return report, nil
}

func (c config) load() ([]conformance.Case, error) {
	if len(c.paths) > 0 {
		return conformance.Load(c.paths...)
	}
	return conformance.Suite(strings.Fields(c.profile)...)
}

func (c config) leavesOut(candidate conformance.Case) bool {
	if c.skipDepartures && candidate.Departs != "" {
		return true
	}
	return c.only != nil && !c.only.MatchString(candidate.ID)
}

// readKnown reads the list of known failures. It points out each ID that is
// neither among the cases nor in the embedded suite.
func (c config) readKnown(cases []conformance.Case, progress *progress) (conformance.KnownFailures, error) {
	if c.known == "" {
		return nil, nil
	}
	f, err := os.Open(c.known)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	known, err := conformance.ReadKnownFailures(f)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", c.known, err)
	}
	suite, err := conformance.Suite()
	if err != nil {
		return nil, err
	}
	strays := maps.Clone(known)
	for _, existing := range slices.Concat(cases, suite) {
		delete(strays, existing.ID)
	}
	for _, id := range slices.Sorted(maps.Keys(strays)) {
		progress.notef("%s: no case has the id %q", c.known, id)
	}
	return known, nil
}

// open starts the implementation under test.
func (c config) open(ctx context.Context, onPageError func(string), stderr io.Writer) (impl conformance.Implementation, stop func(), err error) {
	options := browser.Options{Headed: c.headed, AllowHosts: c.allowHosts, OnError: onPageError}
	switch {
	case c.exec != "":
		program, err := stdio.Open(ctx, c.exec, stderr)
		return program, program.Close, err
	case c.url != "":
		page, err := options.Open(ctx, c.url)
		return page, page.Close, err
	case c.browser:
		return openBuild(ctx, options)
	}
	return engine.Engine{}, func() {}, nil
}

// openBuild builds stet's browser build, and opens it.
func openBuild(ctx context.Context, options browser.Options) (impl conformance.Implementation, stop func(), err error) {
	if _, err := chromium.Find(); err != nil { // before the build, which takes a while
		return nil, nil, err
	}
	url, stopServing, err := browser.Serve(ctx)
	if err != nil {
		return nil, nil, err
	}
	page, err := options.Open(ctx, url)
	if err != nil {
		stopServing()
		return nil, nil, err
	}
	return page, func() {
		page.Close()
		stopServing()
	}, nil
}

// writeText writes the report with the counts of skipped cases and of known failures
// on lines of their own, so that the last line always has one form.
func writeText(w io.Writer, report conformance.Report) error {
	var text strings.Builder
	if err := report.WriteText(&text); err != nil {
		return err
	}
	body := strings.TrimSuffix(text.String(), report.Summary()+"\n")
	if n := report.Count(conformance.Skipped); n > 0 {
		body += fmt.Sprintf("%d skipped\n", n)
	}
	if n := report.Count(conformance.Known); n > 0 {
		body += fmt.Sprintf("%d known to fail\n", n)
	}
	_, err := fmt.Fprintf(w, "%s%d passed, %d failed\n", body, report.Count(conformance.Passed), report.Count(conformance.Failed))
	return err
}

func (c config) writeJUnit(report conformance.Report) error {
	if c.junit == "" {
		return nil
	}
	f, err := os.Create(c.junit)
	if err != nil {
		return err
	}
	return errors.Join(report.WriteJUnit(f), f.Close())
}
