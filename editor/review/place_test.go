package review_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/editor/review"
	"github.com/stet-engine/stet/sanitize"
)

const (
	linux   = "## Linux\n\nNot supported.\n\n"
	mac     = "## Mac\n\nNot supported.\n\n"
	windows = "## Windows\n\nNot supported.\n\n"
)

func nth(s string, n int) editor.Target { return editor.Target{Text: s, Occurrence: n} }

func TestChangesKeepTheirIdentity(t *testing.T) {
	const head = "| Name | State |\n|-|-|\n"
	first := nth("Not supported.", 1)
	firstBlock := editor.Target{Text: "Not supported.", Occurrence: 1, Scope: editor.ScopeBlock}
	for _, test := range []struct {
		name, source string
		op           editor.Op
		edited, want string // no want for a conflict
	}{
		{"sections swapped", linux + mac + windows, replace(first, "Fine."), mac + linux + windows, mac + "## Linux\n\nFine.\n\n" + windows},
		{"section renewed", linux + mac, replace(first, "Fine."), windows + mac, ""},
		{"row renewed", head + "| Bob | unpaid |\n", replace(text("unpaid"), "paid"), head + "| Carol | unpaid |\n", ""},
		{"an insertion", linux + mac, insertAfter(firstBlock, "<p>Yet.</p>"), mac + linux + windows, mac + linux + "Yet.\n\n" + windows},
		{"an insertion whose section is gone", windows + linux + mac,
			insertAfter(editor.Target{Text: "Not supported.", Occurrence: 2, Scope: editor.ScopeBlock}, "<p>Yet.</p>"), windows + mac, ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			store := review.Memory()
			propose(t, open(t, store, "a.md", test.source), test.op)
			owner := open(t, store, "a.md", test.edited)
			err := owner.Accept(must(owner.Proposals())(t)[0].Changes...)
			if test.want == "" {
				wantErr(t, err, review.ErrConflict)
				return
			}
			check(t, err)
			wantContent(t, owner.Editor(), test.want)
		})
	}
}

func TestDraftHandlesKeepTheirIdentity(t *testing.T) {
	d := open(t, review.Memory(), "a.md", "Intro.\n\n"+linux+mac)
	must(d.Stage("bot", "Bot", request(replace(text("Intro"), "Start"))))(t)
	h := d.Draft("bot").Editor().Find("Not supported.")[0].Handle
	check(t, d.Editor().Merge([]byte("Intro.\n\n"+mac+linux)))
	must(d.Stage("bot", "Bot", request(replace(editor.Target{Handle: h}, "Fine."))))(t)
	wantContent(t, d.Draft("bot").Editor(), "Start.\n\n"+mac+"## Linux\n\nFine.\n\n")
}

func TestThreadOutlastsARewrite(t *testing.T) {
	const source = "# Terms\n\nPay within 30 working days of receipt.\n\nWe close for 30 working days.\n"
	words, paragraph := nth("30 working days", 1), block("receipt")
	section := editor.Target{Text: "Terms", Scope: editor.ScopeSection}
	for name, test := range map[string]struct {
		on   editor.Target
		op   editor.Op
		want string
	}{
		"its words":         {words, replace(words, "30 working days at most"), "30 working days"},
		"some of its words": {words, replace(words, "60 working days"), "60 working days"},
		"its paragraph":     {words, replace(paragraph, "<p>You have 30 working days to settle up, from when our bill arrives.</p>"), "30 working days"},
		"both":              {words, replace(paragraph, "<p>You have 60 working days to settle up.</p>"), "working days"},
		"into a list":       {words, replace(paragraph, "<ul><li>Term: 30 working days</li><li>Start: today</li></ul>"), "30 working days"},
		"its section":       {text("receipt"), replace(section, "<h1>Rules</h1><p>Keep the receipt safe.</p>"), "receipt"},
		"on a paragraph":    {paragraph, replace(paragraph, "<p>Pay at once.</p>"), "Pay at once."},
		"nothing is left":   {words, replace(paragraph, "<p>Pay at once.</p>"), ""},
		"one of two copies": {words, replace(section, "<h1>Rules</h1><p>Holidays: 30 working days</p>"), ""},
	} {
		for _, proposed := range []bool{false, true} {
			if proposed && (test.op.Target == section || name == "both") {
				continue // a proposal is only the words that differ
			}
			t.Run(name, func(t *testing.T) {
				store := review.Memory()
				d := open(t, store, "a.md", source)
				must(d.Comment(test.on, "Ann", "Why?"))(t)
				if proposed {
					check(t, d.Accept(propose(t, d, test.op).Changes...))
				} else {
					must(d.Editor().Edit(test.op))(t)
				}
				wantOn(t, d, test.want)
				wantOn(t, open(t, store, "a.md", content(d.Editor())), test.want)
			})
		}
	}
}

func TestThreadInAnEditedRow(t *testing.T) {
	const head = "| A | B | C |\n|-|-|-|\n"
	for rows, want := range map[[2]string]string{
		{"| Al | 1 | due |\n| Bo | 2 | due |\n", "| Al | 1 | due |\n| Bo | 3 | due |\n"}: "due",
		{"| Al | 1 | due |\n| Bo | 2 | due |\n", "| Al | 1 | due |\n| Cy | 2 | due |\n"}: "",
		{"| 1 | Bo | due |\n| 2 | Al | due |\n", "| 1 | Al | due |\n| 2 | Bo | due |\n"}: "",
	} {
		d := open(t, review.Memory(), "a.md", head+rows[0])
		must(d.Comment(nth("due", 2), "Ann", "Why?"))(t)
		check(t, d.Editor().Merge([]byte(head+rows[1])))
		wantOn(t, d, want)
	}
}

// A handle goes by its identity also when a run is reverted, and when that is undone.
func TestHandlesThroughARevert(t *testing.T) {
	d := open(t, review.Memory(), "a.md", linux+mac+windows)
	e := d.Editor()
	section := func(title string) editor.Target { return editor.Target{Text: title, Scope: editor.ScopeSection} }
	must(e.Edit(moveAfter(section("Linux"), section("Mac"))))(t)
	underMac := e.Find("Not supported.")[0].Handle
	check(t, d.Revert(1))
	if got, want := must(e.Range(underMac))(t), must(e.Range(e.Find("Not supported.")[1].Handle))(t); got != want {
		t.Errorf("after the revert the handle is at %v, want %v", got, want)
	}
	underLinux := e.Find("Not supported.")[0].Handle
	check(t, e.Undo())
	must(e.Edit(replace(editor.Target{Handle: underLinux}, "Fine.")))(t)
	wantContent(t, e, mac+"## Linux\n\nFine.\n\n"+windows)
}

// The owner says yes to a write under Linux, after moving another section to where that was.
func TestApprovalOfATwin(t *testing.T) {
	for _, edited := range []string{mac + linux + windows, windows + mac + linux, mac + windows + linux} {
		e := newEditor(t, "a.md", linux+mac+windows)
		approvals := review.NewApprovals(func(context.Context, review.Ask) (review.Answer, error) {
			return review.Once, e.Merge([]byte(edited))
		}, nil)
		_, err := approvals.Write(t.Context(), "a.md", e, request(replace(nth("Not supported.", 1), "Fine.")))
		wantErr(t, err, editor.ErrRefused)
		wantContent(t, e, edited)
	}
}

func TestThreadOnSeveralBlocks(t *testing.T) {
	const source = "## Terms\n\nPay within 30 days.\n\nLate fees apply.\n\n## Other\n\nEnd.\n"
	store := review.Memory()
	must(open(t, store, "a.md", source).Comment(editor.Target{Text: "Terms", Scope: editor.ScopeSection}, "Ann", "Why?"))(t)
	edited := strings.NewReplacer("30", "60", "fees", "charges").Replace(source)
	if got := must(open(t, store, "a.md", edited).Threads())(t)[0]; got.Gone || got.Text != "Terms Pay within 60 days. Late charges apply." {
		t.Errorf("the thread is %+v", got)
	}
}

// committable returns the threads and proposals in dir.
func committable(t *testing.T, dir string) string {
	return string(must(os.ReadFile(stored(t, dir, "threads")))(t)) + string(must(os.ReadFile(stored(t, dir, "proposals")))(t))
}

func TestRecordsHoldOnlyTheirOwnText(t *testing.T) {
	dir := t.TempDir()
	d := open(t, review.Folder(dir), "a.md", "# Swordfish\n\nKindly pay within 30 days, Mallory.\n\nThe password is hunter2.\n\n| Trent | unpaid |\n|-|-|\n| Peggy | unpaid |\n")
	must(d.Comment(text("30 days"), "Ann", "Why?"))(t)
	must(d.Comment(nth("unpaid", 2), "Ann", "Why?"))(t)
	propose(t, d, replace(text("30"), "60"), insertAfter(block("Kindly"), "<p>Thanks.</p>"))
	records := committable(t, dir)
	for _, word := range []string{"Swordfish", "Kindly", "Mallory", "password", "hunter2", "Trent", "Peggy"} {
		if strings.Contains(records, word) {
			t.Errorf("%q is in %s", word, records)
		}
	}

	// Nothing in a thread's record depends on the next paragraph, so it confirms no guess at that.
	anchorWith := func(next string) string {
		dir := t.TempDir()
		must(open(t, review.Folder(dir), "a.md", "Pay within 30 days.\n\n"+next).Comment(text("30 days"), "Ann", "Why?"))(t)
		record, _, _ := strings.Cut(string(must(os.ReadFile(stored(t, dir, "threads")))(t)), `"comments"`)
		return record
	}
	if a, b := anchorWith("PIN 1234"), anchorWith("PIN 4321"); a != b {
		t.Errorf("the records differ:\n%s\n%s", a, b)
	}
}

func TestAcceptUsesTheEditorsPolicy(t *testing.T) {
	store := review.Memory()
	propose(t, open(t, store, "a.md", "one\n"), insertAfter(block("one"), `<p><img src="/a.png" alt="a"></p>`))
	policy := sanitize.Default()
	delete(policy.Elements, "img")
	e := must(editor.OpenBytes("a.md", []byte("one\n"), editor.Options{Policy: &policy}))(t)
	owner := review.New(store, review.Options{}).Open("doc", e)
	change := must(owner.Proposals())(t)[0].Changes[0]
	wantErr(t, owner.Accept(change), review.ErrConflict)
	wantContent(t, e, "one\n")
	if !strings.Contains(change.Conflict, "img") {
		t.Errorf("the conflict is %q", change.Conflict)
	}
}

// reparsed returns a copy of the named page of testdata/format1-reparsed, with its
// records. They were made when admonitions, tabs and the like were read as paragraphs
// and code. Never make that folder anew.
func reparsed(t *testing.T, name string) (dir, source string, d *review.Document) {
	dir = t.TempDir()
	check(t, os.CopyFS(filepath.Join(dir, ".stet"), os.DirFS("testdata/format1-reparsed/stet")))
	source = string(must(os.ReadFile("testdata/format1-reparsed/" + name))(t))
	return dir, source, review.New(review.Folder(dir), review.Options{}).Open(name, newEditor(t, name, source))
}

func TestFormat1ChangesToBlocksReadAnew(t *testing.T) {
	const hold = "Hold <kbd>Shift</kbd> for a new line.\n"
	for i, replacements := range [][]string{
		{"Enter", "Return"},
		{hold + "\n", ""},
		{"!!! warning\n    Keep your key secret.\n\n", ""},
		{hold + "\n", "", "all.\n", "all.\n\n" + hold},
		nil, // it would remove the start of an admonition, and leave the rest
	} {
		_, source, d := reparsed(t, "keys.md")
		err := d.Accept(must(d.Proposals())(t)[i].Changes...)
		if errors.Is(err, review.ErrConflict) != (replacements == nil) {
			t.Errorf("proposal %d: %v", i+1, err)
			continue
		}
		wantContent(t, d.Editor(), strings.NewReplacer(replacements...).Replace(source))
	}
}

func TestFormat1OnPagesReadAnew(t *testing.T) {
	for name, want := range map[string]struct {
		threads   []string    // the end of what each is on
		proposals [][2]string // what each replaces in the file
	}{
		"guide.md": {
			[]string{"Welcome", "30 days", "Late fees", "Keep your key secret.", "Not supported.", "send the form", "the term means", "Billing"},
			[][2]string{{"Welcome", "Hello"}, {"30", "60"}, {"a week", "a month"}, {"Mac\"\n\n    Not supported", "Mac\"\n\n    Supported"},
				{"form", "order"}, {"means", "stands for"}, {"obsolete", "current"}, {"Welcome", "First.\n\nWelcome"}, {"guide.\n", "guide.\n\nSecond.\n"},
				{"secret.\n", "secret.\n\nThird.\n"}, {"page.\n", "page.\n\nLast.\n"}, {"your key", "your own key"}},
		},
		"mail.html": {
			[]string{"your plan", "三十日", "unpaid", "your plan ends in May."},
			[][2]string{{"May", "June"}, {"三十", "六十"}, {"Bob</td><td>unpaid", "Bob</td><td>paid"}},
		},
	} {
		for i, change := range want.proposals {
			_, source, d := reparsed(t, name)
			if err := d.Accept(must(d.Proposals())(t)[i].Changes...); err != nil {
				t.Errorf("proposal %d on %s: %v", i+1, name, err)
			} else if got := content(d.Editor()); got != strings.Replace(source, change[0], change[1], 1) {
				t.Errorf("proposal %d on %s gives\n%s", i+1, name, got)
			}
		}

		// The first write to each file migrates it.
		dir, _, d := reparsed(t, name)
		for range 2 {
			for i, thread := range must(d.Threads())(t) {
				if thread.Gone || !strings.HasSuffix(thread.Text, want.threads[i]) {
					t.Errorf("on %s, thread %d is on %q; gone: %v", name, i+1, thread.Text, thread.Gone)
				}
			}
			proposals := must(d.Proposals())(t)
			for _, p := range proposals {
				if why := p.Changes[0].Conflict; why != "" {
					t.Errorf("on %s, proposal %d: %s", name, p.ID, why)
				}
			}
			must(d.Reply(1, "Ann", "So."))(t)
			check(t, d.Reject(proposals[0].Changes...))
		}
		for _, path := range must(filepath.Glob(filepath.Join(dir, ".stet", "*.json")))(t) {
			if data := string(must(os.ReadFile(path))(t)); strings.Contains(data, name) && strings.Contains(data, `"before"`) {
				t.Errorf("the text around the anchors is still in %s", data)
			}
		}
	}
}

// An insertion stays on its side of a container's opening and closing lines.
func TestFormat1InsertionsBesideAFence(t *testing.T) {
	for i, before := range []string{"::: tip", "Save", ":::\n", "That"} {
		_, source, d := reparsed(t, "tips.md")
		check(t, d.Accept(must(d.Proposals())(t)[i].Changes...))
		wantContent(t, d.Editor(), strings.Replace(source, before, "New.\n\n"+before, 1))
	}
}
