package review_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/editor/review"
)

func TestFormat1NodesStandForTheirSource(t *testing.T) {
	const (
		see     = "See the [list of rules](./reference/rules.md) before you run `check` again."
		hi      = "<p>Hi *|FNAME|*, your badge is ready.</p>\n"
		swap    = "<ac:task-list><ac:task><ac:task-id>1</ac:task-id><ac:task-status>incomplete</ac:task-status><ac:task-body>Swap disk</ac:task-body></ac:task></ac:task-list>\n"
		misread = "syntax for text"
	)
	dialects := map[string]string{"rules.md": "mkdocs", "lines.md": "jekyll"}
	for _, test := range []struct {
		page     string
		proposal int
		edited   []string // what the owner has replaced since, in pairs
		want     []string // what accepting it replaces, in pairs
		conflict string
	}{
		{page: "rules.md", proposal: 1, want: []string{see, "Ask first."}},
		{page: "rules.md", proposal: 2, want: []string{"before you run", "after `init` or"}},
		{page: "rules.md", proposal: 3, want: []string{"\n    " + see + "\n", ""}},
		{page: "rules.md", proposal: 4, want: []string{"expanded.\n", "expanded.\n\nNew.\n"}},
		{page: "rules.md", proposal: 5, want: []string{"It reads as **Contents**{:.small} on the page", "Gone"}},
		{page: "rules.md", proposal: 6, want: []string{"Apple\n: A fruit that keeps well.\n\n", ""}},
		{page: "rules.md", proposal: 7, conflict: "it brings in"}, // a script's address, in what was code
		{page: "rules.md", proposal: 8, conflict: misread},        // two paragraphs for one
		{page: "rules.md", proposal: 9, conflict: misread},        // "!!! note" without its body
		{page: "rules.md", proposal: 10, conflict: misread},       // a term and its definition as one phrase
		{page: "lines.md", proposal: 1, want: []string{"no_toc }\n", "no_toc }\n\nNew.\n"}},
		{page: "lines.md", proposal: 2, want: []string{"## Contents\n{: .no_toc }\n\n", ""}},
		{page: "lines.md", proposal: 3, conflict: misread}, // a paragraph between two lines of code
		{page: "tasks.html", proposal: 1, want: []string{"Swap disk", "Wipe drive"}},
		{page: "tasks.html", proposal: 2, want: []string{"well</p>", "well</p><p>New.</p>"}},
		{page: "tasks.html", proposal: 3, want: []string{swap, ""}},
		{page: "tasks.html", proposal: 4, conflict: misread}, // two tasks for one
		{page: "badge.html", proposal: 1, want: []string{hi, hi + "<p>New.</p>\n"}},
		{page: "badge.html", proposal: 2, want: []string{hi, ""}},
		{page: "badge.html", proposal: 3, want: []string{"<p>图书\n馆很大</p>\n", ""}},
		{page: "badge.html", proposal: 4, want: []string{hi, "<p>Hello *|FNAME|*! Come by.</p>\n"}},
		{page: "badge.html", proposal: 5, want: []string{hi, "", "words</p>\n", "words</p>\n" + hi}},

		{page: "rules.md", proposal: 1, edited: []string{"you run", "you ever run"}, conflict: "changed"},
		{page: "rules.md", proposal: 1, edited: []string{"you run", "run"}, conflict: "changed"},
		{page: "rules.md", proposal: 1, edited: []string{"rules.md", "all.md"}, conflict: "changed"},
		{page: "rules.md", proposal: 3, edited: []string{"again.", "again. Or ask."}, conflict: "changed"},
		{page: "rules.md", proposal: 3, edited: []string{"# Rules", "# Checks\n\nFirst."}, want: []string{"\n    " + see + "\n", ""}},
		{page: "rules.md", proposal: 6, edited: []string{"keeps well", "keeps"}, conflict: "changed"},
		{page: "tasks.html", proposal: 1, edited: []string{"Swap disk", "Swap fan"}, conflict: "changed"},
		{page: "tasks.html", proposal: 3, edited: []string{"Swap disk", "Swap disk today"}, conflict: "changed"},
		{page: "badge.html", proposal: 2, edited: []string{"FNAME", "TITLE"}, conflict: "changed"},
		{page: "badge.html", proposal: 2, edited: []string{"your badge", "<a href=\"b.html\">your badge</a>"}, conflict: "changed"},
	} {
		t.Run(fmt.Sprint(test.page, test.proposal, test.edited), func(t *testing.T) {
			dir, source, _ := reparsed(t, test.page)
			source = strings.NewReplacer(test.edited...).Replace(source)
			e := must(editor.OpenBytes(test.page, []byte(source), editor.Options{Dialect: dialects[test.page]}))(t)
			d := review.New(review.Folder(dir), review.Options{}).Open(test.page, e)
			// The first write migrates the file, which must not change the outcome.
			proposals := must(d.Proposals())(t)
			check(t, d.Reject(proposals[test.proposal%len(proposals)].Changes...))

			err := d.Accept(proposals[test.proposal-1].Changes...)
			if test.conflict == "" {
				check(t, err)
			} else if !errors.Is(err, review.ErrConflict) || !strings.Contains(err.Error(), test.conflict) {
				t.Errorf("got the error %v, want a conflict with %q", err, test.conflict)
			}
			wantContent(t, d.Editor(), strings.NewReplacer(test.want...).Replace(source))
		})
	}
}

func TestFormat1ThreadsOnTextWithSyntax(t *testing.T) {
	for page, want := range map[string][]string{
		"rules.md":   {"list of rules before"},
		"tasks.html": {"Swap disk", "Label cables"},
	} {
		_, _, d := reparsed(t, page)
		threads := must(d.Threads())(t)
		for i, text := range want {
			if threads[i].Gone || threads[i].Text != text {
				t.Errorf("on %s, thread %d is on %q, want %q; gone: %v", page, i+1, threads[i].Text, text, threads[i].Gone)
			}
		}
	}
}
