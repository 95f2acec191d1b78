package fuzz

import (
	"errors"
	"regexp"
	"strconv"
	"testing"

	"github.com/stet-engine/stet/editor"
)

func FuzzTools(f *testing.F) {
	for i, call := range sample(golden().calls, 300) {
		f.Add(call.kind, call.text, seedScript(i), call.tool, call.args)
	}
	for kind := range kinds {
		for i := range 20 {
			f.Add(kind, documentsOf(kind)[i%2].text, seedScript(i), "openleaf_edit",
				`{"id":"d","ops":[{"op":"delete","text":"e","all":true}],"dry_run":true}`)
		}
	}
	f.Fuzz(func(t *testing.T, kind uint8, src string, script []byte, tool, args string) {
		fuzzTools(t, kind, src, script, tool, args)
	})
}

var (
	handleName = regexp.MustCompile(`"\$\d+"`) // as the golden cases spell a handle
	editorID   = regexp.MustCompile(`"id": ?"[\w-]+"`)
)

// fuzzTools interleaves an agent's calls with a person's actions. One of the
// calls has any tool and any arguments.
func fuzzTools(t testing.TB, kind uint8, src string, script []byte, tool, args string) {
	c := decode(script)
	s := newSession(t, c.document(kind, src))
	h := &history{session: s}
	raw := func() {
		args := handleName.ReplaceAllStringFunc(args, func(string) string { return strconv.Quote(s.handle(c)) })
		s.callRaw(tool, editorID.ReplaceAllString(args, `"id":"d"`))
	}
	h.watch(byAgent, raw)
	for c.more() && s.editor.Doc().Size() < 2*maxSource {
		switch n := c.below(12); {
		case n == 0:
			h.watch(byAgent, raw)
		case n < 7:
			h.watch(byAgent, func() { s.anyCall(c) })
		case n < 10:
			h.watch(byPerson, func() { s.personActs(c) })
		case n == 10:
			h.undo()
		default:
			h.redo()
		}
	}
	for len(h.done) > 0 {
		h.undo()
	}
	h.undo()
}

// anyCall makes a well-formed call.
func (s *session) anyCall(c *choices) {
	switch c.below(10) {
	case 0:
		s.call("replace_at", object{"handle": s.handle(c), "scope": c.scope(), "html": c.html()})
	case 1:
		s.call("insert_html", object{"handle": s.handle(c), "scope": c.scope(), "html": c.html(), "position": pick(c, "after", "before")})
	case 2:
		name, _ := c.command()
		s.call("apply_command", object{"handle": s.handle(c), "scope": c.scope(), "command": name})
	case 3:
		s.call("get_document", object{"handle": s.handle(c), "scope": c.scope(), "format": pick(c, "html", "markdown", "text")})
	case 4:
		s.call("get_structure", object{"handle": s.handle(c), "scope": c.scope(), "headings_only": c.oneIn(3)})
		s.call("get_view", object{})
	case 5:
		s.call("edit", object{"ops": []object{s.op(c), s.op(c), s.op(c)}, "dry_run": c.oneIn(4)})
	default:
		s.edit(s.op(c))
	}
}

// personActs does something as the author. If that fails, it must change nothing.
func (s *session) personActs(c *choices) {
	e, before := s.editor, stateOf(s.editor)
	var err error
	switch c.below(10) {
	case 0:
		from, to := c.span(e.Doc())
		err = e.Select(editor.Selection{Anchor: to, Head: from})
	case 1:
		e.SetReadOnly(c.oneIn(4))
	case 2:
		e.OpenSource()
		text, _ := e.Source()
		text = string(c.savedByPerson(text))
		s.Logf("the person types the source %q", text)
		e.SetSource(text)
		err = e.CloseSource()
	case 3, 4:
		err = s.personSaves(c)
	default:
		err = s.personEdits(c)
	}
	if after := stateOf(e); err != nil && !after.same(before) {
		s.Fatalf("an action failed with %q, and changed %+v to %+v", err, before, after)
	}
	checkValid(s, e.Doc())
}

const byAgent, byPerson = true, false

// A history is the model of undo: whole states, on two stacks.
type history struct {
	*session
	done, undone []state
	running      bool // the latest change was an agent's
}

// watch runs act, which makes at most one change.
func (h *history) watch(agent bool, act func()) {
	before := stateOf(h.editor)
	if act(); h.editor.Revision() == before.revision {
		return
	}
	if !agent || !h.running {
		h.done = append(h.done, before)
	}
	h.running, h.undone = agent, nil
}

func (h *history) undo() { h.revert("undo", h.editor.Undo, &h.done, &h.undone) }
func (h *history) redo() { h.revert("redo", h.editor.Redo, &h.undone, &h.done) }

func (h *history) revert(name string, act func() error, from, to *[]state) {
	h.Logf("the person chooses %s", name)
	before, err := stateOf(h.editor), act()
	if len(*from) == 0 {
		if !errors.Is(err, editor.ErrNoHistory) {
			h.Fatalf("there is nothing to %s, and the answer is %v", name, err)
		}
		return
	}
	want, got := (*from)[len(*from)-1], stateOf(h.editor)
	if err != nil || !got.doc.Equal(want.doc) || got.data != want.data {
		h.Fatalf("%s does not take back one event: %v\n got %v %q\nwant %v %q", name, err, got.doc, got.data, want.doc, want.data)
	}
	*from, *to, h.running = (*from)[:len(*from)-1], append(*to, before), false
}
