package review_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/editor/review"
	"github.com/stet-engine/stet/internal/filestate"
	"github.com/stet-engine/stet/internal/sibling"
)

func TestRevert(t *testing.T) {
	const md, html = "Pay within 30 days.\n\n__Old__  news.\n\nEnd.\n", "<p>Pay within 30 days.</p><p>Old news.</p><p>End.</p>"
	sixty, added := replace(text("30"), "60"), insertAfter(block("Pay"), "<p>Added text.</p>")
	for _, test := range []struct {
		name     string
		op       editor.Op
		old, now string // the person's later edit
		conflict bool
	}{
		{"another paragraph", sixty, "End", "Fin", false},
		{"the next word", sixty, "days", "weeks", false},
		{"the same word", sixty, "60", "90", true},
		{"a deletion", remove(block("news")), "End", "Fin", false},
		{"an insertion", added, "days", "weeks", false},
		{"inside an insertion", added, "text", "words", true},
		{"a move", moveAfter(block("Pay"), block("End")), "news", "tales", false},
		{"a block's type", run(text("Pay"), "blockType", "h2"), "days", "weeks", false},
		{"bold", run(text("Pay"), "bold"), "days", "weeks", false},
	} {
		for name, source := range map[string]string{"a.md": md, "crlf.md": "\uFEFF" + strings.ReplaceAll(md, "\n", "\r\n"), "a.html": strings.ReplaceAll(html, "p>", "P>"), "": html} {
			t.Run(test.name+"/"+name, func(t *testing.T) {
				store := review.Memory()
				d := open(t, store, name, source)
				must(d.Editor().Edit(test.op))(t)
				typeOver(t, d.Editor(), test.old, test.now)
				edited := content(d.Editor())
				d = open(t, store, name, edited)
				if test.conflict {
					wantErr(t, d.Revert(1), review.ErrConflict)
					wantContent(t, d.Editor(), edited)
					return
				}
				want := strings.Replace(source, test.old, test.now, 1)
				wantContent(t, must(d.Reverted(1))(t), want)
				wantContent(t, d.Editor(), edited)
				check(t, d.Revert(1))
				wantContent(t, d.Editor(), want)
				wantErr(t, d.Revert(1), review.ErrReverted)
			})
		}
	}
}

func TestRevertAroundMoves(t *testing.T) {
	for name, test := range map[string]struct {
		op     editor.Op
		edited string
	}{
		"the person deleted what the run moved": {moveAfter(block("one"), block("three")), "two\n\nthree\n"},
		"the person moved what the run added":   {insertAfter(block("three"), "<p>four</p>"), "four\n\none\n\ntwo\n\nthree\n"},
	} {
		t.Run(name, func(t *testing.T) {
			d := open(t, review.Memory(), "a.md", "one\n\ntwo\n\nthree\n")
			must(d.Editor().Edit(test.op))(t)
			typeOver(t, d.Editor(), content(d.Editor()), test.edited)
			wantErr(t, d.Revert(1), review.ErrConflict)
		})
	}
}

func TestRuns(t *testing.T) {
	d := open(t, review.Memory(), "a.md", "a b c d\n")
	e := d.Editor()
	must(e.Write(request(replace(text("a"), "1"))))(t)
	must(e.Write(request(replace(text("b"), "2"))))(t)
	typeOver(t, e, "c", "C")
	must(e.Write(request(replace(text("d"), "4"))))(t)
	if runs := must(d.Runs())(t); len(runs) != 2 || runs[0].ID != 2 || runs[1].Writes != 2 || fmt.Sprint(runs[1].Via) != "[edit]" {
		t.Fatalf("the runs are %+v", runs)
	}
	if got := must(d.RunDiff(1))(t).Words(false); got != "@@ block 1\n  [-a b-]{+1 2+} c d\n" {
		t.Errorf("run 1 did %q", got)
	}
	check(t, d.Revert(1))
	wantContent(t, e, "a b C 4\n")
	check(t, e.Undo())
	wantContent(t, e, "1 2 C 4\n")
	wantErr(t, d.Revert(3), review.ErrNotFound)
}

func TestLatestRunIsKept(t *testing.T) {
	for want, opts := range map[int]review.Options{3: {Runs: 3}, 1: {RunBytes: 1}} {
		d := review.New(review.Memory(), opts).Open("a.md", newEditor(t, "a.md", "a\n"))
		for range 6 {
			must(d.Editor().Edit(insertAfter(text("a"), " b")))(t)
			d.Editor().EndRun()
		}
		if runs := must(d.Runs())(t); len(runs) != want || runs[0].ID != 6 {
			t.Errorf("with %+v the log has %+v", opts, runs)
		}
	}
}

// Each run must be logged with its own bytes, however the changes interleave.
func TestConcurrentRuns(t *testing.T) {
	const n = 8
	var source string
	for i := range n {
		source += fmt.Sprintf("word%d here\n\n", i)
	}
	d := open(t, review.Memory(), "a.md", source)
	var wg sync.WaitGroup
	for i := range n {
		wg.Go(func() {
			if _, err := d.Editor().Edit(replace(text(fmt.Sprint("word", i)), fmt.Sprint("new", i))); err != nil {
				t.Error(err)
			}
			d.Editor().EndRun()
		})
	}
	wg.Wait()
	for _, r := range must(d.Runs())(t) {
		check(t, d.Revert(r.ID))
	}
	wantContent(t, d.Editor(), source)
}

// A log that came with a repository restores only what an agent could write.
func TestRevertFromAnotherUser(t *testing.T) {
	const page = "<html><head><title>T</title></head><body><P>one</P></body></html>"
	in := func(old, now string) string { return strings.Replace(page, old, now, 1) }
	for _, test := range []struct {
		name, before, after string
		plain               bool
	}{
		{"a.html", in("one", "&eacute; <A HREF='/x'>two</A>"), page, true},
		{"a.md", "one __two__\n", "one\n", true},
		{"a.html", in("one", "one<script>f()</script>"), page, false},
		{"a.html", in("<P>", "<P onclick=f()>"), page, false},
		{"a.html", in("one", "<a href=javascript:f()>one</a>"), page, false},
		{"a.html", in("<body>", "<body onload=f()>"), page, false},
		{"a.html", in("<head>", "<head><script src=x></script>"), page, false},
		{"a.html", in("<head>", "<head><script>f()</script>"), in("<head>", "<head><script>g()</script>"), false},
		{"a.html", page, in("<head>", "<head><meta http-equiv=content-security-policy content=x>"), false},
		{"a.md", "one\n\n<script>f()</script>\n", "one\n", false},
		{"a.md", "[one](javascript:f)\n", "one\n", false},
		{"a.md", "[one]\n\n[one]: javascript:f\n", "[one]\n", false},
		{"a.md", "---\nlayout: x\n---\n\none\n", "one\n", false},
	} {
		t.Run(test.before, func(t *testing.T) {
			ownConfig(t)
			store := review.Folder(t.TempDir())
			d := open(t, store, test.name, test.before)
			for range 2 {
				typeOver(t, d.Editor(), content(d.Editor()), test.before)
				check(t, sibling.Of(d.Editor()).Rewrite(editor.Origin{Agent: "bot"}, func(filestate.Version) (filestate.Version, error) {
					return filestate.Version{Bytes: []byte(test.after)}, nil
				}))
			}
			check(t, d.Revert(2))
			wantContent(t, d.Editor(), test.before)

			ownConfig(t)
			d = open(t, store, test.name, test.after)
			err := d.Revert(1)
			if !test.plain {
				wantErr(t, err, review.ErrUntrusted)
				wantContent(t, d.Editor(), test.after)
				wantContent(t, must(d.Reverted(1))(t), test.before)
				err = d.RevertTrusted(1)
			}
			check(t, err)
			wantContent(t, d.Editor(), test.before)
		})
	}
}
