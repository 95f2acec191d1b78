//go:build !wasm

package main

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/stet-engine/stet/conformance"
	"golang.org/x/term"
)

// In a log, progress gets a line after this many cases or this much time.
const (
	casesPerLine = 100
	timePerLine  = 10 * time.Second
)

// A progress is standard error while cases run. On a terminal it keeps a count
// on the last line, below all else that is written.
type progress struct {
	mu       sync.Mutex
	w        io.Writer
	terminal bool
	showing  bool      // the count is on the terminal
	lastLine time.Time // of a log
}

func newProgress(w io.Writer) *progress {
	f, isFile := w.(*os.File)
	return &progress{w: w, terminal: isFile && term.IsTerminal(int(f.Fd())), lastLine: time.Now()}
}

func (p *progress) update(done conformance.Report, total int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	count := fmt.Sprintf("conform: %d of %d cases run, %d failing", len(done), total, done.Count(conformance.Failed))
	switch {
	case p.terminal:
		fmt.Fprint(p.w, "\r", count)
		p.showing = true
	case len(done)%casesPerLine == 0 || time.Since(p.lastLine) > timePerLine:
		fmt.Fprintln(p.w, count)
		p.lastLine = time.Now()
	}
}

// Write takes the count off the terminal, and writes text in its place.
func (p *progress) Write(text []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.showing {
		fmt.Fprint(p.w, "\r\x1b[K")
		p.showing = false
	}
	return p.w.Write(text)
}

func (p *progress) clear() { _, _ = p.Write(nil) }

// notef writes one line, with any character that would steer a terminal escaped.
func (p *progress) notef(format string, args ...any) {
	var line strings.Builder
	for _, r := range fmt.Sprintf(format, args...) {
		if strconv.IsPrint(r) {
			line.WriteRune(r)
		} else {
			line.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	fmt.Fprintln(p, "conform:", line.String())
}

// maxPageErrors is how many of a page's errors one failed case lists.
const maxPageErrors = 5

// pageErrors shows each of a page's errors when it first happens, and again
// under each failed case in which it happens.
type pageErrors struct {
	progress *progress
	seen     []string
	caseID   string
	inCase   []string
}

func (e *pageErrors) startCase(id string) { e.caseID, e.inCase = id, nil }

func (e *pageErrors) add(message string) {
	if len(e.inCase) < maxPageErrors && !slices.Contains(e.inCase, message) {
		e.inCase = append(e.inCase, message)
	}
	if slices.Contains(e.seen, message) {
		return
	}
	e.seen = append(e.seen, message)
	if e.caseID == "" {
		e.progress.notef("page error: %s", message)
	} else {
		e.progress.notef("page error in %s: %s", e.caseID, message)
	}
}

func (e *pageErrors) annotate(result conformance.Result) conformance.Result {
	if result.Status == conformance.Failed {
		for _, message := range e.inCase {
			result.Detail += "\npage error: " + message
		}
	}
	return result
}
