//go:build !wasm

// Command conform runs conformance cases against stet's Go engine, against its
// browser build, or against anybody's page.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/stet-engine/stet/conformance"
	"github.com/stet-engine/stet/conformance/browser"
	"github.com/stet-engine/stet/conformance/engine"
	"github.com/stet-engine/stet/internal/chromium"
)

const usage = `usage: conform [-browser | -url URL] [-profile core|extended] [-junit FILE] [PATH…]

Runs the embedded suite, or the cases in the given files and folders (JSON or
JSON Lines), against the Go engine. The last line is "N passed, N failed".
Exits with 1 if a case fails or the cases cannot be run, and 2 for bad usage.

`

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	status := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	os.Exit(status)
}

type config struct {
	browser             bool
	url, profile, junit string
	paths               []string
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	c, err := parse(args, stderr)
	if errors.Is(err, flag.ErrHelp) {
		return 0
	} else if err != nil {
		return 2
	}
	report, err := c.run(ctx)
	if err == nil {
		err = errors.Join(writeText(stdout, report), c.writeJUnit(report))
	}
	if err != nil {
		fmt.Fprintln(stderr, "conform:", err)
	}
	if err != nil || report.Count(conformance.Failed) > 0 {
		return 1
	}
	return 0
}

// parse reads flags from before, between and after the paths.
func parse(args []string, stderr io.Writer) (c config, err error) {
	flags := flag.NewFlagSet("conform", flag.ContinueOnError)
	flags.SetOutput(stderr)
	flags.Usage = func() {
		fmt.Fprint(stderr, usage)
		flags.PrintDefaults()
	}
	flags.BoolVar(&c.browser, "browser", false, "build stet's browser build, and run the cases on it in Chromium")
	flags.Func("url", "run the cases in Chromium on the page at `URL`, which has a driver", func(url string) error {
		if c.url = url; url == "" { // as from an unset variable, which must not test the Go engine
			return errors.New("it needs a URL")
		}
		return nil
	})
	flags.StringVar(&c.profile, "profile", "", "run only this `profile` of the embedded suite: core or extended")
	flags.StringVar(&c.junit, "junit", "", "also write the report to `FILE` as JUnit XML")
	for {
		if err := flags.Parse(args); err != nil {
			return c, err
		}
		if flags.NArg() == 0 {
			break
		}
		c.paths, args = append(c.paths, flags.Arg(0)), flags.Args()[1:]
	}
	switch {
	case c.browser && c.url != "":
		err = errors.New("give -browser or -url, not both")
	case c.profile != "" && c.profile != conformance.Core && c.profile != conformance.Extended:
		err = fmt.Errorf("there is no profile %q: use core or extended", c.profile)
	}
	if err != nil {
		fmt.Fprintln(stderr, "conform:", err)
	}
	return c, err
}

func (c config) cases() ([]conformance.Case, error) {
	if len(c.paths) > 0 {
		return conformance.Load(c.paths...)
	}
	return conformance.Suite(strings.Fields(c.profile)...)
}

func (c config) run(ctx context.Context) (conformance.Report, error) {
	cases, err := c.cases()
	if err != nil {
		return nil, err
	}
	if c.browser {
		if _, err := chromium.Find(); err != nil { // before the build, which takes a while
			return nil, err
		}
		url, stop, err := browser.Serve(ctx)
		if err != nil {
			return nil, err
		}
		defer stop()
		c.url = url
	}
	var impl conformance.Implementation = engine.Engine{}
	if c.url != "" {
		page, err := browser.Open(ctx, c.url)
		if err != nil {
			return nil, err
		}
		defer page.Close()
		impl = page
	}
	return conformance.Run(ctx, impl, cases), ctx.Err()
}

// writeText writes the report with the count of skipped cases on a line of its
// own, so that the last line always has one form.
func writeText(w io.Writer, report conformance.Report) error {
	var text strings.Builder
	if err := report.WriteText(&text); err != nil {
		return err
	}
	body := strings.TrimSuffix(text.String(), report.Summary()+"\n")
	if n := report.Count(conformance.Skipped); n > 0 {
		body += fmt.Sprintf("%d skipped\n", n)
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
