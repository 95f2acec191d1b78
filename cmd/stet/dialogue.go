package main

import (
	"bufio"
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/editor/review"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A dialogue asks the owner about each change and thread, one line an answer.
type dialogue struct {
	*console
	author string
	opts   editor.Options
	lines  *bufio.Scanner

	ended           bool // the owner has quit, or the input has run out
	failed          bool // something that the owner asked for could not be done
	shown, accepted int
}

func newDialogue(con *console, author string, opts editor.Options) *dialogue {
	return &dialogue{console: con, author: author, opts: opts, lines: bufio.NewScanner(transform.NewReader(con.in, unicode.BOMOverride(transform.Nop)))}
}

// line returns the next answer, or "" once the dialogue has ended.
func (d *dialogue) line(prompt string) string {
	if d.ended {
		return ""
	}
	d.printf("%s ", prompt)
	answer := ""
	if d.ended = !d.lines.Scan(); !d.ended {
		answer = strings.TrimSpace(d.lines.Text())
	}
	if d.ended || !d.interactive { // a terminal echoes by itself
		d.printf("%s\n", label(answer))
	}
	if err := d.lines.Err(); err != nil {
		d.try(stdinName, err)
	}
	return answer
}

// choose returns one of choices, which are like "[a]ccept" and may be typed as the
// letter or in full. Yes and no accept and reject. An empty answer gives "", as do
// quitting, and a verdict where there is nothing to decide.
func (d *dialogue) choose(choices ...string) string {
	choices = append(choices, "[q]uit")
	for {
		answer := d.line(strings.Join(choices, ", ") + "?")
		verdict := verdictOf(answer)
		if !slices.Contains(choices, "[A]ccept all") { // all of one change is that change
			verdict = strings.TrimSuffix(verdict, " all")
		}
		for _, choice := range choices {
			word := strings.ToLower(strings.NewReplacer("[", "", "]", "").Replace(choice))
			if strings.Contains(choice, "["+answer+"]") || strings.EqualFold(answer, word) || verdict == word {
				if d.ended = word == "quit"; d.ended {
					return ""
				}
				return word
			}
		}
		if answer == "" || verdict != "" && !slices.Contains(choices, "[r]eject") {
			return ""
		}
		if !d.interactive { // the later lines would answer the wrong questions
			d.ended = true
			d.try(stdinName, errors.New("that is none of the answers"))
			return ""
		}
	}
}

// verdictOf returns the decision on a change that answer stands for, or "".
func verdictOf(answer string) string {
	switch strings.ToLower(answer) {
	case "y", "yes", "accept":
		return "accept"
	case "n", "no", "reject":
		return "reject"
	case "s", "skip":
		return "skip"
	case "all", "accept all":
		return "accept all"
	case "reject all":
		return "reject all"
	}
	return map[string]string{"a": "accept", "A": "accept all", "R": "reject all"}[answer]
}

// try reports err, if there is one, and whether there was none.
func (d *dialogue) try(name string, err error) bool {
	if err = d.explain(name, withMatchAdvice(err)); err != nil && err != errReported {
		d.notef("%v", err)
	}
	d.failed = d.failed || err != nil
	return err == nil
}

// about goes through a file's proposals, and then its open threads.
func (d *dialogue) about(file reviewed) error {
	proposals, err := file.Proposals()
	for _, p := range proposals {
		if !d.ended {
			d.shown++
			d.printProposal(file, p)
			d.decide(file, p)
		}
	}
	threads, errT := file.Threads()
	for _, t := range threads {
		if !d.ended && !t.Resolved {
			d.shown++
			d.discuss(file, t)
		}
	}
	return d.explain(file.name, errors.Join(err, errT))
}

// current returns the changes of a proposal from number on, as they stand now.
func (d *dialogue) current(file reviewed, proposal, number int) []review.Change {
	errR := file.Editor().Reload()
	all, err := file.Proposals()
	i := slices.IndexFunc(all, func(p review.Proposal) bool { return p.ID == proposal })
	if !d.try(file.name, cmp.Or(errR, err)) || i < 0 {
		return nil
	}
	return slices.DeleteFunc(all[i].Changes, func(c review.Change) bool { return c.Number < number })
}

func (d *dialogue) decide(file reviewed, p review.Proposal) {
	for number := 1; !d.ended; {
		rest := d.current(file, p.ID, number)
		if len(rest) == 0 {
			return
		}
		d.printChange(p, rest[0])
		choices := []string{"[a]ccept", "[r]eject", "[s]kip"}
		if len(rest) > 1 {
			choices = append(choices, "[A]ccept all", "[R]eject all")
		}
		if rest[0].Conflict != "" && d.interactive {
			choices = choices[1:]
		}
		choice := d.choose(choices...)
		if !strings.HasSuffix(choice, " all") {
			rest = rest[:1]
		}
		number = rest[len(rest)-1].Number + 1
		if choice == "accept all" {
			for _, c := range rest[1:] {
				d.printChange(p, c)
			}
			rest = slices.DeleteFunc(rest, func(c review.Change) bool { return c.Conflict != "" })
		}
		switch changes := count(len(rest), "change", "changes"); {
		case strings.HasPrefix(choice, "accept") && d.try(file.name, file.Accept(rest...)):
			d.accepted += len(rest)
			d.printf("Accepted %s.\n", changes)
		case strings.HasPrefix(choice, "reject") && d.try(file.name, file.Reject(rest...)):
			d.printf("Rejected %s.\n", changes)
		}
		d.printf("\n")
	}
}

func (d *dialogue) discuss(file reviewed, t review.Thread) {
	d.printThread(file, t)
	switch d.choose("[r]eply", "resol[v]e", "[s]kip") {
	case "reply":
		if body := d.line("Reply:"); body != "" {
			if _, err := file.Reply(t.ID, d.author, body); d.try(file.name, err) {
				d.printf("Replied.\n")
			}
		}
	case "resolve":
		if _, err := file.Resolve(t.ID); d.try(file.name, err) {
			d.printf("Resolved.\n")
		}
	}
	d.printf("\n")
}

// finish takes new comments on path, or on files in it, until the owner quits.
func (d *dialogue) finish(path string, folder bool) {
	if d.shown == 0 {
		d.printf("Nothing to review.\n")
	}
	for d.choose("[c]omment") != "" {
		name := path
		if folder {
			name = filepath.Join(path, d.line("File in "+label(path)+":"))
		}
		quote, body := d.line("On the text:"), d.line("Comment:")
		if quote == "" || body == "" {
			continue
		}
		file, err := d.openReviewed(name, d.opts)
		if err != nil {
			d.notef("%v", err)
			d.failed = true
		} else if t, err := file.Comment(editor.Target{Text: quote}, d.author, body); d.try(name, err) {
			d.printf("Started thread %d.\n\n", t.ID)
		}
	}
	if d.accepted > 0 {
		d.printf("Accepted %s in all. 'stet log FILE' lists them, and 'stet revert FILE' takes the last back.\n", count(d.accepted, "change", "changes"))
	}
}
