package fuzz

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/htmldoc"
	"github.com/stet-engine/stet/doc/markdown"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/mapping"
	"github.com/stet-engine/stet/sanitize"
	"github.com/stet-engine/stet/transform"
)

// The model of handles knows nothing of positions. Each character but whitespace
// is replaced by a tag, an ideograph that is used only once, so that a character is
// its own identity. What was found is then a string, and where a write landed
// shows in the text alone.

// firstTag and firstWideTag start the tags of one UTF-16 unit, and of two.
const firstTag, firstWideTag = 0x4E00, 0x20000

func isTag(r rune) bool { return r >= firstTag && r <= 0x9FFF || r >= firstWideTag }

func onlyTags(s string) string {
	return strings.Map(func(r rune) rune {
		if isTag(r) {
			return r
		}
		return -1
	}, s)
}

// tagsIn returns the tags of d in order, but only those in text that keep accepts.
func tagsIn(d *doc.Node, keep func(text *doc.Node) bool) (tags string) {
	if d.IsText() && (keep == nil || keep(d)) {
		return onlyTags(d.Text())
	}
	for _, n := range d.Content().All() {
		tags += tagsIn(n, keep)
	}
	return tags
}

// A claim is what the model knows of a handle.
type claim struct {
	older  int // handles issued before it
	handle editor.Handle
	tags   string // that the agent knows it to hold
	block  bool   // it names a block, not text
	gone   bool   // its first or last character has been deleted
	calm   bool   // nothing has happened but typing elsewhere, so it must work
}

type tagged struct {
	*session
	*choices
	used   rune
	issued int // handles
	claims []*claim
}

// tag returns s with new tags for all but its whitespace.
func (m *tagged) tag(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return r
		}
		if m.used++; m.used%7 == 0 {
			return firstWideTag + m.used
		}
		return firstTag + m.used
	}, s)
}

func (m *tagged) tagAll(n *doc.Node) *doc.Node {
	if n.IsText() {
		return n.Schema().Text(m.tag(n.Text()), n.Marks())
	}
	children := n.Content().Nodes()
	for i, c := range children {
		children[i] = m.tagAll(c)
	}
	return n.WithContent(doc.NewFragment(children...))
}

func (m *tagged) text() string { return tagsIn(m.editor.Doc(), nil) }

func FuzzHandles(f *testing.F) {
	addScripts(f, 80, openLeaf, htmlFile, markdownFile)
	f.Fuzz(func(t *testing.T, kind uint8, src string, script []byte) {
		fuzzTwins(t, kind%kinds == htmlFile, decode(script), &tally{}) // where text is no identity
		fuzzHandles(t, kind, src, script)
	})
}

func fuzzHandles(t testing.TB, kind uint8, src string, script []byte) {
	m := &tagged{choices: decode(script)}
	if strings.ContainsFunc(src, isTag) {
		t.Skip()
	}
	if d := m.tagAll(m.document(kind, src).open(t).Doc()); kind%kinds == markdownFile {
		src = markdown.Render(d.Content())
	} else {
		src = htmldoc.Render(d)
	}
	m.session = newSession(t, document{kind, src})
	for m.more() {
		switch n := m.below(8); {
		case n < 2 || len(m.claims) == 0:
			m.find()
		case n < 5:
			m.personChanges()
		default:
			m.write(pick(m.choices, m.claims...))
		}
		now := m.text()
		for _, c := range m.claims {
			c.gone = c.gone || !c.block && c.within(now) == ""
		}
		if sorted := slices.Sorted(slices.Values([]rune(now))); len(slices.Compact(sorted)) != len(sorted) {
			t.Fatalf("a character is there twice in %v", m.editor.Doc())
		}
	}
}

// within returns the part of text from c's first tag to its last, or "".
func (c *claim) within(text string) string {
	tags := strings.Split(c.tags, "")
	from, to := strings.Index(text, tags[0]), strings.Index(text, tags[len(tags)-1])
	if from < 0 || to < from {
		return ""
	}
	return text[from : to+len(tags[len(tags)-1])]
}

// find adds a claim on some text or a block.
func (m *tagged) find() {
	c := &claim{calm: true, block: m.oneIn(5), older: m.issued}
	if c.block {
		outline, _ := m.editor.Outline(editor.OutlineQuery{}, editor.Page{})
		c.handle, m.issued = pick(m.choices, outline.Blocks...).Handle, m.issued+len(outline.Blocks)
		if r, err := m.editor.Range(c.handle); err == nil {
			c.tags = tagsIn(m.editor.Doc().NodeAt(r.From), nil)
		}
	} else {
		phrase := m.phrase(m.editor.Doc())
		phrase = strings.TrimFunc(phrase, func(r rune) bool { return !isTag(r) })
		if found := m.editor.Find(phrase); len(found) > 0 {
			c.handle, c.tags, m.issued = found[0].Handle, onlyTags(phrase), m.issued+len(found)
		}
	}
	if c.tags != "" {
		m.Logf("found %q, as a block: %v", c.tags, c.block)
		m.claims = append(m.claims, c)
	}
	m.disturb(func(c *claim) bool { return m.issued-c.older <= mapping.DefaultTableSize }) // the oldest go
}

// disturb notes a change after which handles may refuse, but for those that spare accepts.
func (m *tagged) disturb(spare func(*claim) bool) {
	for _, c := range m.claims {
		c.calm = c.calm && spare != nil && spare(c)
	}
}

// personChanges changes the document as the author, more often near what was found.
func (m *tagged) personChanges() {
	e := m.editor
	from, to := m.span(e.Doc())
	if r, err := e.Range(pick(m.choices, m.claims...).handle); err == nil && !m.oneIn(3) {
		from = max(pick(m.choices, r.From, r.To)-m.below(4), 0)
		to = from + m.below(4)
	}
	var err error
	switch m.below(10) {
	case 0, 1:
		text := m.tag(pick(m.choices, "a", "ab ", " a"))
		err = e.Apply(func(tr *transform.Transform) error { return tr.InsertText(from, from, text) })
		now := m.text()
		m.Logf("the person types %q at %d: %v", text, from, err)
		m.disturb(func(c *claim) bool { return !c.block && strings.Contains(now, c.tags) })
		return
	case 2:
		err = e.Apply(func(tr *transform.Transform) error { return tr.Delete(from, to) })
	case 3: // the same characters typed again are other characters
		var retyped string
		err = e.Apply(func(tr *transform.Transform) error {
			slice, err := tr.Doc().Slice(from, to)
			if err != nil {
				return err
			}
			retyped = onlyTags(slice.Content.PlainText())
			return errors.Join(tr.Step(transform.ReplaceStep{From: from, To: to}), tr.Step(transform.ReplaceStep{From: from, To: from, Slice: slice}))
		})
		for _, c := range m.claims {
			tags := strings.Split(c.tags, "")
			c.gone = c.gone || err == nil && !c.block && strings.ContainsAny(retyped, tags[0]+tags[len(tags)-1])
		}
	case 4:
		err = e.Apply(func(tr *transform.Transform) error {
			if m.oneIn(2) {
				return tr.Join(from, 1)
			}
			return tr.Split(from, 1)
		})
	case 5:
		name, value := m.command()
		_, err = e.As("other").Edit(editor.Op{Kind: editor.Command, Target: editor.Target{Text: m.phrase(e.Doc()), Occurrence: 1},
			Command: name, Value: map[bool]*string{true: &value}[value != ""]})
	case 6:
		err = e.Undo()
	case 7:
		err = e.Redo()
	default:
		data := m.savedWithTags(string(e.Bytes()))
		m.Logf("the person saves %q", data)
		err = errors.Join(e.Merge(e.Bytes()), e.Merge([]byte(data))) // after the edits so far were saved
	}
	m.Logf("the person acts at %d to %d: %v, giving %v", from, to, err, e.Doc())
	m.disturb(nil)
}

// savedWithTags returns a file's data with two lines swapped, or a tag changed.
func (m *tagged) savedWithTags(data string) string {
	if m.oneIn(3) {
		lines := strings.SplitAfter(strings.ReplaceAll(data, "</p>", "</p>\n"), "\n")
		i, j := m.below(len(lines)), m.below(len(lines))
		lines[i], lines[j] = lines[j], lines[i]
		return strings.Join(lines, "")
	}
	old := pick(m.choices, strings.Split(onlyTags(data), "")...)
	return strings.Replace(data, old, pick(m.choices, "", m.tag("a"), old+m.tag(" ab"), old+"\n\n"), 1)
}

func isBold(text *doc.Node) bool {
	_, ok := text.Marks().OfType(text.Schema().MarkFor(doc.Strong))
	return ok
}

// write writes through c's handle, and checks where that landed.
func (m *tagged) write(c *claim) {
	before, old, fresh := m.editor.Doc(), m.text(), m.tag("ab")
	aimed := c.within(old)
	op := editor.Op{Target: editor.Target{Handle: c.handle}}
	var to *claim
	var want string // the text afterwards
	kinds := []editor.Kind{editor.Replace, editor.Delete, editor.Insert, editor.Insert, editor.Command, editor.Move}
	if c.block {
		kinds = kinds[:2]
	}
	beside := func(s, added string) string {
		if op.Position = pick(m.choices, editor.Before, editor.After); op.Position == editor.Before {
			return added + s
		}
		return s + added
	}
	switch op.Kind = pick(m.choices, kinds...); op.Kind {
	case editor.Replace:
		op.Content = sanitize.HTML(pick(m.choices, "", "<b>", "<h2>", "<ul><li>") + fresh)
		want = strings.Replace(old, aimed, fresh, 1)
	case editor.Delete:
		want = strings.Replace(old, aimed, "", 1)
	case editor.Insert:
		op.Content, want = sanitize.Text(fresh), strings.Replace(old, aimed, beside(aimed, fresh), 1)
	case editor.Command:
		op.Command, want = "bold", old
	case editor.Move:
		if to = pick(m.choices, m.claims...); to.block || strings.ContainsAny(to.within(old), aimed) {
			return
		}
		op.To.Handle = to.handle
		want = strings.Replace(strings.Replace(old, aimed, "", 1), to.within(old), beside(to.within(old), aimed), 1)
	}
	_, err := m.editor.Edit(op)
	after, now := m.editor.Doc(), m.text()
	m.Logf("%s %s %q with %q: %v, giving %v", op.Kind, op.Position, c.tags, fresh, err, after)
	removes := op.Kind == editor.Replace || op.Kind == editor.Delete
	switch {
	case err != nil && !after.Equal(before):
		m.Fatal("a refused write changed the document")
	case errors.Is(err, editor.ErrStale) && c.calm && (to == nil || to.calm):
		m.Fatal("a handle on untouched text is stale")
	case err != nil:
		return
	case c.gone || aimed == "" || to != nil && to.gone:
		m.Fatal("a handle works although its text is gone")
	case removes && aimed != c.tags:
		m.Fatalf("the write removed %q, which is not what the agent knew of", aimed)
	case now != want:
		m.Fatalf("the write missed its aim\n from %q\n  got %q\n want %q", old, now, want)
	}
	elsewhere := func(d *doc.Node) string {
		return strings.Map(func(r rune) rune {
			if strings.ContainsRune(aimed+fresh, r) {
				return -1
			}
			return r
		}, tagsIn(d, isBold))
	}
	if elsewhere(before) != elsewhere(after) {
		m.Fatal("the write changed the formatting of other text")
	}
	// An agent knows of its own writes. Text alone does not tell whether one at the
	// edge of a block is inside it, so the model forgets the blocks.
	c.gone = removes
	m.claims = slices.DeleteFunc(m.claims, func(o *claim) bool { return o.block })
	for _, o := range m.claims {
		if inside := o.within(now); !o.gone && inside != "" && o.within(old) == o.tags {
			o.tags = inside
		}
	}
	m.disturb(nil)
}
