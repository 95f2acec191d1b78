package review_test

import (
	"strings"
	"testing"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/editor/review"
	"github.com/stet-engine/stet/sanitize"
)

func TestProposedMarkdownKeepsItsBytes(t *testing.T) {
	const source = "One.\n\n```js title=a\nrun\n```\n\nEnd.\n"
	markdown := func(kind editor.Kind, target editor.Target, text string) editor.Op {
		op := editor.Op{Kind: kind, Target: target, Content: sanitize.Markdown(text)}
		if kind == editor.Insert {
			op.Position = editor.After
		}
		return op
	}
	for name, ops := range map[string][]editor.Op{
		"spelling":        {markdown(editor.Replace, text("One"), "_Two_")},
		"a fence's title": {markdown(editor.Replace, block("run"), "```js title=b\nrun\n```")},
		"an admonition":   {markdown(editor.Insert, block("One"), "!!! note\n    $a$ and [[b]]")},
		"a footnote":      {markdown(editor.Insert, text("One."), "[^1]"), markdown(editor.Insert, block("run"), "[^1]: Note.")},
	} {
		t.Run(name, func(t *testing.T) {
			direct := newEditor(t, "a.md", strings.Replace(source, "End", "Fin", 1))
			must(direct.Edit(ops...))(t)

			store := review.Memory()
			d := open(t, store, "a.md", source)
			propose(t, d, ops...)
			d = open(t, store, "a.md", strings.Replace(source, "End", "Fin", 1))
			changes := must(d.Proposals())(t)[0].Changes
			if len(changes) != 1 || changes[0].Diff[0].Old == changes[0].Diff[0].New {
				t.Fatalf("the changes are %+v", changes)
			}
			check(t, d.Accept(changes...))
			wantContent(t, d.Editor(), content(direct))
			check(t, d.Revert(1))
			wantContent(t, d.Editor(), strings.Replace(source, "End", "Fin", 1))
		})
	}
}

func TestStoredMarkdownIsVettedAgain(t *testing.T) {
	store := review.Memory()
	repeat := editor.Op{Kind: editor.Insert, Target: block("One"), Position: editor.After, Content: sanitize.Markdown("{{ a }}!")}
	propose(t, open(t, store, "a.md", "{{ a }} b\n\nTwo.\n\nOne.\n"), repeat)
	d := open(t, store, "a.md", "b\n\nTwo.\n\nOne.\n")
	changes := must(d.Proposals())(t)[0].Changes
	if !strings.Contains(changes[0].Conflict, "{{ a }}") {
		t.Errorf("the conflict is %q", changes[0].Conflict)
	}
	wantErr(t, d.Accept(changes...), review.ErrConflict)
}

func TestChangeBySourceHoldsOnlyItsOwnText(t *testing.T) {
	const source = "# Plan\n\n- hunter2\n- pay soon\n\nEnd.\n"
	dir := t.TempDir()
	d := open(t, review.Folder(dir), "a.md", source)
	must(d.Comment(text("End"), "Ann", "Why?"))(t)
	propose(t, d, editor.Op{Kind: editor.Replace, Target: text("soon"), Content: sanitize.Markdown("_now_")})
	if records := committable(t, dir); strings.Contains(records, "hunter2") {
		t.Errorf("another item is in %s", records)
	}

	d = open(t, review.Folder(dir), "a.md", strings.Replace(source, "pay", "buy", 1))
	c := must(d.Proposals())(t)[0].Changes[0]
	if c.Conflict == "" || c.Diff[0].Old != "soon" || c.Diff[0].New != "_now_" {
		t.Errorf("after an edit of its list, the change is %+v", c)
	}

	d = open(t, review.Folder(dir), "a.md", "Intro.\n\n"+source)
	check(t, d.Accept(must(d.Proposals())(t)[0].Changes...))
	wantContent(t, d.Editor(), "Intro.\n\n"+strings.Replace(source, "soon", "_now_", 1))
}

func TestNewTitleHoldsNoOtherMeta(t *testing.T) {
	for name, source := range map[string]string{
		"a.md":   "---\ntitle: Old\nkey: hunter2\n---\n\nEnd.\n",
		"a.html": "<html><head><title>Old</title><meta name=key content=hunter2></head><body><p>End.</p></body></html>",
	} {
		dir := t.TempDir()
		d := open(t, review.Folder(dir), name, source)
		must(d.Comment(text("End"), "Ann", "Why?"))(t)
		propose(t, d, editor.Op{Kind: editor.Set, Target: editor.Target{Scope: editor.ScopeDocument}, Meta: doc.Attrs{}.With("title", "New")})
		if records := committable(t, dir); strings.Contains(records, "hunter2") {
			t.Errorf("another value is in %s", records)
		}
		check(t, d.Accept(must(d.Proposals())(t)[0].Changes...))
		wantContent(t, d.Editor(), strings.Replace(source, "Old", "New", 1))
	}
}
