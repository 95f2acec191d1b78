//go:build !wasm

package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/stet-engine/stet/conformance"
)

const usage = `usage: conform [-browser | -url URL | -exec COMMAND] [flags] [PATH…]

Runs the embedded suite, or the cases in the given files and folders (JSON or
JSON Lines), by default against the Go engine. The last line is "N passed, N failed".
Exits with 1 if a case fails or the cases cannot all be run, and 2 for bad usage.

`

type config struct {
	// What to test.
	browser    bool
	url, exec  string
	headed     bool
	allowHosts []string

	// Which cases.
	paths          []string
	profile        string
	only           *regexp.Regexp
	skipDepartures bool

	// How to report them.
	known, junit string
}

// parse reads flags from before, between and after the paths.
func parse(args []string, stderr io.Writer) (config, error) {
	var c config
	flags := c.flags()
	flags.SetOutput(stderr)
	for {
		if err := flags.Parse(args); err != nil {
			return c, err
		}
		if flags.NArg() == 0 {
			break
		}
		c.paths, args = append(c.paths, flags.Arg(0)), flags.Args()[1:]
	}
	err := c.check()
	if err != nil {
		fmt.Fprintln(stderr, "conform:", err)
	}
	return c, err
}

func (c *config) flags() *flag.FlagSet {
	flags := flag.NewFlagSet("conform", flag.ContinueOnError)
	flags.Usage = func() {
		fmt.Fprint(flags.Output(), usage)
		flags.PrintDefaults()
	}
	flags.BoolVar(&c.browser, "browser", false, "build stet's browser build, and run the cases on it in Chromium")
	flags.Func("url", "run the cases in Chromium on the page at `URL`, which has a driver", required(&c.url, "a URL"))
	flags.Func("exec", "run the cases on the shell `COMMAND`, which answers JSON Lines on its standard streams", required(&c.exec, "a command"))
	flags.BoolVar(&c.headed, "headed", false, "show Chromium's window")
	flags.Func("allow-host", "let the page reach `HOST` or HOST:PORT too; may be repeated", func(host string) error {
		c.allowHosts = append(c.allowHosts, host)
		return nil
	})
	flags.StringVar(&c.profile, "profile", "", "run only this `profile` of the embedded suite: "+strings.Join(conformance.Profiles(), ", "))
	flags.Func("run", "run only the cases whose id matches `REGEXP`", func(pattern string) (err error) {
		c.only, err = regexp.Compile(pattern)
		return err
	})
	flags.BoolVar(&c.skipDepartures, "skip-departures", false, "leave out the cases in which stet departs from the reference")
	flags.StringVar(&c.known, "known", "", "expect the cases that `FILE` lists, one id a line, to fail; one that passes fails the run")
	flags.StringVar(&c.junit, "junit", "", "also write the report to `FILE` as JUnit XML")
	return flags
}

// required refuses an empty value, as from an unset variable, which would
// otherwise test the Go engine and pass.
func required(into *string, what string) func(string) error {
	return func(value string) error {
		if strings.TrimSpace(value) == "" {
			return errors.New("it needs " + what)
		}
		*into = value
		return nil
	}
}

func (c *config) check() error {
	inBrowser := c.browser || c.url != ""
	browserFlags := c.headed || c.allowHosts != nil
	switch {
	case c.browser && c.url != "":
		return errors.New("give -browser or -url, not both")
	case inBrowser && c.exec != "":
		return errors.New("give -exec or a page to test, not both")
	case browserFlags && !inBrowser:
		return errors.New("-headed and -allow-host need -browser or -url")
	case c.profile != "" && !slices.Contains(conformance.Profiles(), c.profile):
		return fmt.Errorf("there is no profile %q: use one of %s", c.profile, strings.Join(conformance.Profiles(), ", "))
	}
	return nil
}
