package review_test

import (
	"strings"
	"testing"

	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/editor/review"
	"github.com/stet-engine/stet/limit"
)

// wantOn checks what the first thread is on, through a new handle; "" for gone.
func wantOn(t *testing.T, d *review.Document, want string) {
	t.Helper()
	thread, got := must(d.Threads())(t)[0], ""
	if h := review.Handles(d.Editor(), thread)[0]; h != "" {
		var err error
		got, _, err = d.Editor().Read(h, "", editor.Text)
		check(t, err)
	}
	if got != want || thread.Gone != (want == "") || want != "" && thread.Text != want {
		t.Fatalf("the thread is on %q (%+v), want %q", got, thread, want)
	}
}

func TestThreadsFollow(t *testing.T) {
	const source = "Intro.\n\nThe quick brown fox jumps.\n\nA quick brown fox sleeps.\n"
	target := editor.Target{Text: "quick brown fox", Occurrence: 1}
	for name, test := range map[string]struct {
		ops  ops
		want string
	}{
		"all around it":  {ops{replace(text("The"), "One"), replace(text("jumps"), "runs"), remove(block("Intro"))}, "quick brown fox"},
		"inside":         {ops{replace(editor.Target{Text: "brown", Occurrence: 1}, "red 🦊")}, "quick red 🦊 fox"},
		"its first word": {ops{remove(text("The quick "))}, "brown fox"},
		"moved":          {ops{moveAfter(block("jumps"), block("sleeps"))}, "quick brown fox"},
		"words moved":    {ops{moveAfter(target, text("Intro."))}, "quick brown fox"},
		"into a list":    {ops{run(target, "bulletList")}, "quick brown fox"},
		"replaced":       {ops{replace(target, "slow dog")}, ""},
		"block deleted":  {ops{remove(block("jumps"))}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			store := review.Memory()
			d := open(t, store, "a.md", source)
			must(d.Comment(target, "Ann", "Why?"))(t)
			for _, op := range test.ops {
				must(d.Editor().Edit(op))(t)
			}
			for range 600 {
				d.Editor().Find("o") // pushes every handle out
			}
			wantOn(t, d, test.want)
			wantOn(t, open(t, store, "a.md", content(d.Editor())), test.want)
			check(t, d.Editor().Undo())
			if thread := must(d.Threads())(t)[0]; thread.Gone || thread.Range.From > 20 {
				t.Errorf("after undo the thread is %+v", thread)
			}
		})
	}
}

func TestThreadsAfterEditsElsewhere(t *testing.T) {
	const source = "Intro.\n\nPay within 30 days of receipt.\n\nEnd.\n"
	for edited, want := range map[string]string{
		"# New\n\nEnd.\n\nPay within 30 days of receipt.\n": "30 days",
		"Intro.\n\nPay within 30 days of the order.\n":      "30 days",
		"Intro.\n\nPay within two weeks of receipt.\n":      "",
		"Intro.\n\nEnd.\n\nApril has 30 days.\n":            "",
	} {
		store := review.Memory()
		d := open(t, store, "a.md", source)
		must(d.Comment(text("30 days"), "Ann", "Why?"))(t)
		wantOn(t, open(t, store, "a.md", edited), want) // after a restart
		check(t, d.Editor().Merge([]byte(edited)))
		wantOn(t, d, want) // while running
	}
}

func TestThreadStates(t *testing.T) {
	d := open(t, review.Memory(), "", "<p>one two</p>")
	must(d.Comment(text("one"), "Ann", "a"))(t)
	must(d.Comment(block("two"), "Ann", "b"))(t)
	must(d.Resolve(1))(t)
	if got := must(d.Reply(1, "Bot", "<b>c</b>"))(t); !got.Resolved || got.Comments[1].Body != "<b>c</b>" || got.Comments[1].Author != "Bot" {
		t.Errorf("the reply gave %+v", got)
	}
	if got := must(d.Threads())(t); got[0].ID != 2 || got[0].Text != "one two" {
		t.Errorf("the open thread is not first: %+v", got)
	}
	if must(d.Reopen(1))(t).Resolved {
		t.Error("it is still resolved")
	}
	_, err := d.Reply(3, "Ann", "x")
	wantErr(t, err, review.ErrNotFound)
	_, err = d.Reply(1, "Ann", " \n")
	wantErr(t, err, editor.ErrArgument)
	_, err = d.Reply(1, "Ann", strings.Repeat("x", review.MaxBody+1))
	wantErr(t, err, limit.ErrExceeded)
	_, err = d.Comment(text("o"), "Ann", "x")
	wantErr(t, err, editor.ErrAmbiguous)

	must(d.Stage("bot", "Bot", request(insertAfter(block("one"), "<p>three</p>"))))(t)
	_, err = d.CommentIn(d.Draft("bot").Editor(), text("three"), "Bot", "x")
	wantErr(t, err, editor.ErrArgument)
	if got := must(d.CommentIn(d.Draft("bot").Editor(), text("two"), "Bot", "x"))(t); got.Range.From != 5 {
		t.Errorf("a comment from a draft is at %v", got.Range)
	}
}

// An edit made while nothing ran does to a thread what it does when it is seen.
func TestThreadsOnEditedText(t *testing.T) {
	const pay, other = "Pay within 30 working days of receipt.\n\n", "Pay within 45 working days of the order.\n\n"
	const source = "# Café\n\n" + pay + other + "End.\n"
	for _, test := range []struct {
		on             editor.Target
		old, now, want string
	}{
		{text("30 working days"), "30 working", "30 business", "30 business days"},
		{text("30 working days"), "30", "60", "60 working days"},
		{text("30 working days"), "days of r", "weeks of r", "30 working weeks"},
		{text("30 working days"), "30 working", "30", "30 days"},
		{text("30 working days"), "30 working", "30 full 🦊 working", "30 full 🦊 working days"},
		{text("30 working days"), "# Café\n\nPay within 30", "New.\n\n# Café\n\nPay within 60", "60 working days"},
		{block("receipt"), "receipt", "the bill", "Pay within 30 working days of the bill."},
		{block("End"), "End.", "The End.\n\nMore.", "The End."},
		{text("30 working days"), "30 working days", "a month", ""},
		{text("30 working days"), pay, "", ""},
		{block("receipt"), pay, "", ""},
		{text("45 working days"), other, "", ""},
	} {
		t.Run(test.old+" to "+test.now, func(t *testing.T) {
			store, edited := review.Memory(), strings.Replace(source, test.old, test.now, 1)
			must(open(t, store, "a.md", source).Comment(test.on, "Ann", "Why?"))(t)
			d := open(t, store, "a.md", edited)
			wantOn(t, d, test.want)
			must(d.Editor().Edit(replace(text("Café"), "Bar")))(t)
			wantOn(t, d, test.want)
		})
	}
}

func TestThreadGoesToNoTwinInItsOwnBlock(t *testing.T) {
	d := open(t, review.Memory(), "a.md", "Linux: Not supported.\nMac: Not supported.\nBSD: Not supported.\n")
	must(d.Comment(nth("Not supported.", 1), "Ann", "Why?"))(t)
	check(t, d.Editor().Merge([]byte("Mac: Not supported.\nLinux: Not supported.\nBSD: Not supported.\n")))
	if thread := must(d.Threads())(t)[0]; !thread.Gone {
		t.Errorf("the thread is at %v", thread.Range)
	}
}
