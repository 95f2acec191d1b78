package review_test

import (
	"strings"
	"testing"

	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/editor/review"
)

type ops = []editor.Op

// Each change is accepted alone, by another process, and must give its own bytes.
func TestChanges(t *testing.T) {
	const table = "| a | b |\n| --- | --- |\n| c | d |\n"
	for _, test := range []struct {
		name, file, source string
		ops                ops
		alone              []string
	}{
		{"two paragraphs", "a.md", "One  __red__ fox.\r\n\r\nTwo\r\ncats.\r\n", ops{replace(text("fox"), "hen"), replace(text("Two"), "Ten")},
			[]string{"One  __red__ hen.\r\n\r\nTwo\r\ncats.\r\n", "One  __red__ fox.\r\n\r\nTen\r\ncats.\r\n"}},
		{"one paragraph", "a.md", "a b c d e\n", ops{replace(text("a"), "x"), insertAfter(text("d"), " y")}, []string{"x b c d y e\n"}},
		{"same text", "a.md", "Acme\n\nAcme\n", ops{replace(editor.Target{Text: "Acme", All: true}, "Apex")}, []string{"Apex\n\nAcme\n", "Acme\n\nApex\n"}},
		{"items", "a.md", "* one\n* two\n", ops{replace(text("one"), "1"), insertAfter(editor.Target{Text: "two", Scope: editor.ScopeItem}, "<li>three</li>")},
			[]string{"* 1\n* two\n", "* one\n* two\n* three\n"}},
		{"a move keeps its spelling", "a.html", "<P CLASS=x onclick='f()'>one &eacute;<!-- c --></P>\n<p>two</p>\n<p>three</p>\n", ops{moveAfter(block("one"), block("three"))},
			[]string{"<p>two</p>\n<p>three</p>\n<P CLASS=x onclick='f()'>one &eacute;<!-- c --></P>\n"}},
		{"a move of words", "", "<p>one red two</p><p>three four</p>", ops{moveAfter(text(" red"), text("three"))}, []string{"<p>one two</p><p>three red four</p>"}},
		{"moved, then edited", "", "<p>A paragraph that is long enough to know again.</p><p>b</p><p>c</p>", ops{moveAfter(block("again"), editor.Target{Scope: editor.ScopeDocument}), replace(text("again"), "anew")},
			[]string{"<p>b</p><p>c</p><p>A paragraph that is long enough to know anew.</p>"}},
		{"a split", "", "<p>one two three</p>", ops{replace(text(" two "), "<h2>T</h2>")}, []string{"<p>one</p><h2>T</h2><p>three</p>"}},
		{"a column", "a.md", table, ops{run(text("a"), "addColumnAfter")}, nil},
		{"formatting", "a.md", "one\n\ntwo\n\nthree\n", ops{run(text("one"), "bold"), run(text("two"), "blockType", "h2"), run(text("three"), "link", "/x")},
			[]string{"**one**\n\ntwo\n\nthree\n", "one\n\n## two\n\nthree\n", "one\n\ntwo\n\n[three](/x)\n"}},
		{"empty document", "", "", ops{insertAfter(editor.Target{Scope: editor.ScopeDocument}, "<p>hi</p>")}, []string{"<p>hi</p>"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			direct := newEditor(t, test.file, test.source)
			must(direct.Edit(test.ops...))(t)
			if test.alone == nil {
				test.alone = []string{content(direct)}
			}
			for i, want := range test.alone {
				store := review.Memory()
				agent := open(t, store, test.file, test.source)
				before := content(agent.Editor())
				if p := propose(t, agent, test.ops...); len(p.Changes) != len(test.alone) {
					t.Fatalf("got %d changes, want %d: %+v", len(p.Changes), len(test.alone), p.Changes)
				}
				wantContent(t, agent.Editor(), before)
				owner := open(t, store, test.file, test.source)
				check(t, owner.Accept(must(owner.Proposals())(t)[0].Changes[i]))
				wantContent(t, owner.Editor(), want)
				owner = open(t, store, test.file, want)
				for _, p := range must(owner.Proposals())(t) {
					check(t, owner.Accept(p.Changes...))
				}
				wantContent(t, owner.Editor(), content(direct))
			}
		})
	}
}

func TestAcceptAfterEdits(t *testing.T) {
	const terms = "Intro.\n\nPay within 30 days of receipt.\n\nEnd.\n"
	sixty, second := replace(text("30"), "60"), replace(editor.Target{Text: "Same", Occurrence: 2}, "Other")
	for _, test := range []struct {
		name, source string
		op           editor.Op
		edited, want string // no want for a conflict
	}{
		{"both neighbours", terms, sixty, "A.\n\nPay within 30 days of receipt.\n\nB.\n", "A.\n\nPay within 60 days of receipt.\n\nB.\n"},
		{"same paragraph", terms, sixty, "Do pay within 30 days of our bill.\n", "Do pay within 60 days of our bill.\n"},
		{"wrapped and quoted", terms, sixty, "> Pay within\n> 30 days of receipt.\n", "> Pay within\n> 60 days of receipt.\n"},
		{"same word", terms, sixty, "Intro.\n\nPay within 45 days of receipt.\n\nEnd.\n", ""},
		{"word grew", terms, sixty, "Intro.\n\nPay within 300 days of receipt.\n\nEnd.\n", ""},
		{"word formatted", terms, sixty, "Intro.\n\nPay within **30** days of receipt.\n\nEnd.\n", ""},
		{"word elsewhere", terms, sixty, "Intro.\n\nWe have 30 cats.\n\nEnd.\n", ""},
		{"copied", terms, sixty, "Intro.\n\nPay within 30 days of receipt.\n\nPay within 30 days of receipt.\n\nEnd.\n", ""},
		{"a look-alike is left", "Pay within 30 days of receipt.\n\nPay within 30 days of order.\n", replace(editor.Target{Text: "30", Occurrence: 1}, "60"), "Pay within 30 days of order.\n", ""},
		{"a twin is left", "A\n\nSame\n\nSame\n\nB\n", second, "A\n\nSame\n\nB\n", ""},
		{"twins, shifted", "A\n\nSame\n\nSame\n\nB\n", second, "New\n\nA\n\nSame\n\nSame\n\nB\n", "New\n\nA\n\nSame\n\nOther\n\nB\n"},
		{"deleting an edited block", terms, remove(block("Pay")), "Intro.\n\nPay within 30 days of receipt, please.\n\nEnd.\n", ""},
		{"inserting beside an edited block", terms, insertAfter(block("Intro"), "<p>New.</p>"), "Intro.\n\nPay now.\n\nEnd.\n", "Intro.\n\nNew.\n\nPay now.\n\nEnd.\n"},
		{"inserting into a filled gap", terms, insertAfter(block("Intro"), "<p>New.</p>"), "Intro.\n\nMine.\n\nPay within 30 days of receipt.\n\nEnd.\n", ""},
		{"inserting beside an edited word", terms, insertAfter(text("30"), " working"), "Intro.\n\nPay within 30 weeks of receipt.\n\nEnd.\n", ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			store := review.Memory()
			propose(t, open(t, store, "a.md", test.source), test.op)
			owner := open(t, store, "a.md", test.edited)
			change := must(owner.Proposals())(t)[0].Changes[0]
			err := owner.Accept(change)
			if (change.Conflict != "") != (test.want == "") || len(change.Diff) == 0 {
				t.Fatalf("shown as %+v", change)
			}
			if test.want == "" {
				wantErr(t, err, review.ErrConflict)
				wantContent(t, owner.Editor(), test.edited)
				check(t, owner.Reject(change))
				return
			}
			check(t, err)
			wantContent(t, owner.Editor(), test.want)
		})
	}
}

func TestAcceptIsAllOrNothing(t *testing.T) {
	d := open(t, review.Memory(), "a.md", "one\n\ntwo\n")
	p := propose(t, d, replace(text("one"), "1"), replace(text("two"), "2"))
	typeOver(t, d.Editor(), "two", "too")
	wantErr(t, d.Accept(p.Changes...), review.ErrConflict)
	wantContent(t, d.Editor(), "one\n\ntoo\n")
	check(t, d.Accept(p.Changes[0]))
	wantErr(t, d.Accept(p.Changes[0]), review.ErrNotFound)
	check(t, d.Reject(p.Changes[1]))
	if left := must(d.Proposals())(t); left != nil {
		t.Errorf("still waiting: %+v", left)
	}
	if runs := must(d.Runs())(t); len(runs) != 1 || runs[0].Agent != "Bot" || runs[0].Via[0] != "proposal 1" {
		t.Errorf("the runs are %+v", runs)
	}
}

func TestDraft(t *testing.T) {
	store := review.Memory()
	d := open(t, store, "a.md", "one two three\n")
	e := d.Editor().As("bot")
	one, two := e.Find("one")[0].Handle, e.Find("two")[0].Handle
	_, err := d.Stage("bot", "Bot", request(remove(text("nothing"))))
	if wantErr(t, err, editor.ErrNoMatch); d.Draft("bot") != nil {
		t.Error("a failed write started a draft")
	}
	_, err = d.Submit("bot", "")
	wantErr(t, err, review.ErrNoDraft)

	must(d.Stage("bot", "Bot", request(replace(editor.Target{Handle: one}, "eleven"))))(t)
	shown := must(d.Proposals())(t)[0]
	must(d.Stage("bot", "Bot", request(replace(editor.Target{Handle: two}, "2"))))(t)
	wantContent(t, d.Draft("bot").Editor(), "eleven 2 three\n")
	wantContent(t, e, "one two three\n")
	if d.Draft("other") != nil {
		t.Error("another agent sees the draft")
	}
	wantErr(t, d.Accept(shown.Changes...), review.ErrNotFound) // it is no longer what was shown

	// The agent never submits. Another process still has its work.
	owner := open(t, store, "a.md", "one two three\n")
	left := must(owner.Proposals())(t)
	if len(left) != 1 || !left[0].Draft {
		t.Fatalf("the store has %+v", left)
	}
	check(t, owner.Accept(left[0].Changes...))
	wantContent(t, owner.Editor(), "eleven 2 three\n")
	_, err = d.Stage("bot", "Bot", request(remove(text("three"))))
	if wantErr(t, err, review.ErrDraftEnded); d.Draft("bot") != nil {
		t.Error("the draft outlived the owner's decision")
	}

	must(d.Stage("bot", "Bot", request(remove(text("three")))))(t)
	check(t, d.Discard("bot"))
	if left := must(d.Proposals())(t); left != nil || d.Draft("bot") != nil {
		t.Errorf("after a discard there is %+v", left)
	}
	e.SetReadOnly(true)
	_, err = d.Stage("bot", "Bot", request(remove(text("three"))))
	wantErr(t, err, editor.ErrReadOnly)
}

func TestDiff(t *testing.T) {
	d := open(t, review.Memory(), "a.md", "# Terms\n\nSee [-this-] and [the list](/old).\n\nLast.\n")
	long := strings.Repeat("word ", 2000) + "end"
	p := propose(t, d, run(text("the list"), "link", "/new"), insertAfter(block("Last"), "<p>"+long+"\u202e</p>"))
	if got, want := p.Changes[0].Diff.Words(false), "@@ block 2, under \"Terms\"\n  See [\\-this-\\] and [the list](/[-old-]{+new+}).\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got, want := p.Changes[1].Diff.Lines(), "@@ block 4, under \"Terms\"\n  Last.\n+ "+long+"\\u202e\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	d = open(t, review.Memory(), "a.md", "| Plan | Price |\n|---|---|\n| Basic | 5 |\n")
	p = propose(t, d, replace(text("5"), "6"), insertAfter(editor.Target{Text: "6", Scope: editor.ScopeRow}, "<tr><td>Pro</td><td>9</td></tr>"))
	if got, want := append(p.Changes[0].Diff, p.Changes[1].Diff...).Lines(),
		"@@ block 1, row 2 (\"Basic 5\"), cell 2\n- 5\n+ 6\n@@ block 1, row 3\n  Basic 5\n+ <tr><td>Pro</td><td>9</td></tr>\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got, want := review.Printable("a\x1b[2J\r\u009b\n"), `a\x1b[2J\r\u009b`+"\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestDraftFollowsTheOwner(t *testing.T) {
	const md = "One  __red__ fox.\n\nTwo cats.\n\nThree owls.\n"
	for name, source := range map[string]string{"a.md": md, "a.html": "<P>One red fox.<P>Two cats.<P>Three owls.", "": "<p>One red fox.</p><p>Two cats.</p><p>Three owls.</p>"} {
		t.Run(name, func(t *testing.T) {
			d := open(t, review.Memory(), name, source)
			with := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(source) }
			wrote := must(d.Stage("bot", "Bot", request(replace(text("fox"), "hen"), replace(text("cats"), "dogs"))))(t)
			owls := d.Draft("bot").Editor().Find("owls")[0].Handle
			typeOver(t, d.Editor(), "Three", "Many")
			wantContent(t, d.Draft("bot").Editor(), with("fox", "hen", "cats", "dogs", "Three", "Many"))
			must(d.Stage("bot", "Bot", request(replace(editor.Target{Handle: wrote.Ops[0].Handle}, "ant"))))(t)

			typeOver(t, d.Editor(), "cats", "mice")
			typeOver(t, d.Editor(), "owls", "bats")
			wantContent(t, d.Draft("bot").Editor(), with("fox", "ant", "cats", "mice", "Three", "Many", "owls", "bats"))
			_, err := d.Stage("bot", "Bot", request(remove(editor.Target{Handle: owls})))
			wantErr(t, err, editor.ErrStale)
			must(d.Stage("bot", "Bot", request(replace(text("Many"), "Few"))))(t)
			changes := must(d.Submit("bot", ""))(t).Changes
			if len(changes) != 3 || changes[2].Conflict == "" {
				t.Fatalf("the changes are %+v", changes)
			}
			check(t, d.Accept(changes[:2]...))
			wantContent(t, d.Editor(), with("fox", "ant", "cats", "mice", "Three", "Few", "owls", "bats"))
		})
	}
}

func TestResume(t *testing.T) {
	store := review.Memory()
	old := open(t, store, "a.md", "one\n\ntwo\n\nthree\n")
	submitted := propose(t, old, remove(block("three")))
	must(old.Stage("bot", "Bot", request(replace(text("one"), "1"))))(t)
	wantErr(t, old.Resume("other", "Bot", 2), editor.ErrRefused) // its agent is still there

	d := open(t, store, "a.md", "one\n\ntwo\n\nIII\n")
	wantErr(t, d.Resume("new", "Bot", submitted.ID), review.ErrNotFound)
	wantErr(t, d.Resume("new", "Someone", 2), review.ErrNotFound)
	check(t, d.Resume("new", "Bot", 2))
	wantErr(t, d.Resume("new", "Bot", 3), editor.ErrRefused)
	wantContent(t, d.Draft("new").Editor(), "1\n\ntwo\n\nIII\n")
	_, err := old.Stage("bot", "Bot", request(remove(text("two"))))
	wantErr(t, err, review.ErrDraftEnded)
	must(d.Stage("new", "Bot", request(replace(text("two"), "2"))))(t)
	check(t, d.Accept(must(d.Submit("new", ""))(t).Changes...))
	wantContent(t, d.Editor(), "1\n\n2\n\nIII\n")
}
