package bridge

import (
	"strings"
	"testing"

	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/editor/review"
	"github.com/stet-engine/stet/mapping"
)

// A diff of these pages sees the headings change, and no paragraph move.
const (
	linuxFirst = "## Linux\n\nNot supported.\n\n## Mac\n\nNot supported.\n"
	macFirst   = "## Mac\n\nNot supported.\n\n## Linux\n\nNot supported.\n"
)

// Where the paragraph under Linux has its text in each.
var (
	inLinuxFirst = mapping.Range{From: 8, To: 22}
	inMacFirst   = mapping.Range{From: 29, To: 43}
)

func mount(t *testing.T, source string) *mounted {
	e, err := editor.OpenBytes("a.md", []byte(source), editor.Options{})
	check(t, err)
	return &mounted{Editor: e}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestTypingFollowsItsSection(t *testing.T) {
	m := mount(t, linuxFirst)
	d, revision := m.Snapshot()
	typing := &typist{m: m, rest: " Yet.", typed: inLinuxFirst, doc: d, revision: revision}
	check(t, m.Merge([]byte(macFirst)))
	check(t, typing.add(5))
	if got, want := string(m.Bytes()), strings.TrimSpace(macFirst)+" Yet.\n"; got != want {
		t.Errorf("the page is %q, want %q", got, want)
	}
}

func TestDraftHandleFollowsItsSection(t *testing.T) {
	m := mount(t, linuxFirst)
	m.review = review.New(review.Memory(), review.Options{}).Open("a", m.Editor)
	swap := editor.Op{Kind: editor.Move, Target: editor.Target{Text: "Mac", Scope: editor.ScopeSection},
		To: editor.Target{Text: "Linux", Scope: editor.ScopeSection}, Position: editor.Before}
	_, err := m.review.Stage(agent, "Bot", editor.Request{Ops: []editor.Op{swap}})
	check(t, err)
	draft := m.draft().Editor()
	h, err := draft.Handle(inMacFirst, draft.Revision())
	check(t, err)
	r, staged, err := m.locate(h)
	if r != inLinuxFirst || staged || err != nil {
		t.Errorf("got %v, %v, %v; want %v", r, staged, err, inLinuxFirst)
	}
}
