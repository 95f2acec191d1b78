package bridge

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/htmldoc"
	"github.com/stet-engine/stet/doc/schemas"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/editor/review"
	"github.com/stet-engine/stet/internal/anchor"
	"github.com/stet-engine/stet/internal/diff"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/mapping"
	"github.com/stet-engine/stet/transform"
	"github.com/stet-engine/stet/transform/command"
)

// A mounted is an editor of the session.
type mounted struct {
	*editor.Editor
	id     string
	view   *view                             // nil unless the document is a ProseMirror view's
	review *review.Document                  // nil if the session has no desk
	shown  atomic.Pointer[[]review.Proposal] // what the page was last told of
}

func (s *Session) mounted(id string) (*mounted, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if m := s.editors[id]; m != nil {
		return m, nil
	}
	return nil, fmt.Errorf("no editor has the id %q", id)
}

// draft returns the agent's draft, or nil.
func (m *mounted) draft() *review.Draft {
	if m.review == nil {
		return nil
	}
	return m.review.Draft(agent)
}

// locate returns where h is in the document, even if it is from the agent's draft.
// If it is staged, it names what only the draft has, and r is where that would go.
func (m *mounted) locate(h editor.Handle) (r mapping.Range, staged bool, err error) {
	if r, err = m.Range(h); err == nil {
		return r, false, nil
	}
	draft := m.draft()
	if draft == nil {
		return r, false, err
	}
	if r, err = draft.Editor().Range(h); err != nil {
		return r, false, err
	}
	tr := transform.New(draft.Editor().Doc())
	if err := diff.Patch(tr, m.Doc()); err != nil {
		return r, false, err
	}
	from, to := tr.Mapping().Pos(r.From, mapping.After), tr.Mapping().Pos(r.To, mapping.Before)
	named, _ := tr.Before().Slice(r.From, r.To)
	guess := mapping.Range{From: min(from, to), To: max(from, to)}
	if r.From == r.To {
		return guess, false, nil
	}
	r, found := anchor.NewFinder(tr.Before(), tr.Doc()).Follow(r, guess)
	if !found { // what the diff pairs it with may be a twin
		return mapping.Range{From: guess.From, To: guess.From}, true, nil
	}
	shown, err := tr.Doc().Slice(r.From, r.To)
	return r, !shown.Equal(named), err
}

type openParams struct {
	ID                       string
	Label, Toolbar, Toolbar2 *string
	ReadOnly                 bool
	View                     bool

	File, Source, HTML string
	Dialect            string
	Schema, Doc        json.RawMessage   // a schema is a spec or a built-in's name
	Elements           map[string]string // by type, for a spec's types that have no role and no rules
}

func (s *Session) open(p openParams) (_ any, err error) {
	m := &mounted{}
	opts := editor.Options{ID: p.ID, Label: p.Label, Dialect: p.Dialect, Toolbar: p.Toolbar, ReadOnly: p.ReadOnly}
	if p.Toolbar2 != nil {
		opts.Toolbar = new(*cmp.Or(p.Toolbar, new(command.DefaultToolbar)) + " " + *p.Toolbar2)
	}
	if p.View {
		m.view = &view{}
		opts.Filter = func(c editor.Change) bool { return s.offer(m, c) }
	}
	if m.Editor, err = p.editor(opts); err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, sets := range s.byProposing {
		m.id = sets.plain.Add(m.Editor)
		sets.visual.Add(m.Editor) // under the same id, since all sets have the same past
	}
	s.editors[m.id] = m
	if s.desk != nil {
		m.review = s.desk.Open(m.id, m.Editor)
	}
	return m.id, nil
}

func (p openParams) editor(opts editor.Options) (*editor.Editor, error) {
	if p.File != "" {
		return editor.OpenBytes(p.File, []byte(p.Source), opts)
	}
	schema, err := p.schema()
	if err != nil {
		return nil, err
	}
	var d *doc.Node
	if p.Doc != nil {
		d, err = schema.ParseDoc(p.Doc, limit.Limits{})
	} else {
		d, _, err = htmldoc.Parse(schema, p.HTML, limit.Limits{})
	}
	if err != nil {
		return nil, err
	}
	return editor.New(d, opts), nil
}

func (p openParams) schema() (*doc.Schema, error) {
	name := "page"
	if p.Schema != nil && json.Unmarshal(p.Schema, &name) != nil {
		schema, err := doc.ParseSchema(p.Schema)
		if err != nil || len(p.Elements) == 0 {
			return schema, err
		}
		return withElements(schema, p.Elements)
	}
	if schema, ok := schemas.ByName(name); ok {
		return schema, nil
	}
	return nil, fmt.Errorf("no schema is called %q: use one of %s", name, strings.Join(schemas.Names(), ", "))
}

func withElements(s *doc.Schema, elements map[string]string) (*doc.Schema, error) {
	rules := func(name string, role doc.Role, own []doc.HTMLRule) []doc.HTMLRule {
		if role != "" || len(own) > 0 || elements[name] == "" {
			return own
		}
		return []doc.HTMLRule{{Tag: elements[name]}}
	}
	spec := doc.Spec{TopNode: s.Top().Name()}
	for _, t := range s.Nodes() {
		n := *t.Spec()
		n.HTML = rules(n.Name, n.Role, n.HTML)
		spec.Nodes = append(spec.Nodes, n)
	}
	for _, t := range s.Marks() {
		m := *t.Spec()
		m.HTML = rules(m.Name, m.Role, m.HTML)
		spec.Marks = append(spec.Marks, m)
	}
	return doc.NewSchema(spec)
}

// An action is what the page does to an editor, or asks of it.
type action struct {
	ID       string
	From, To int
	Text     string
	Steps    []json.RawMessage
	On       bool
	Handle   editor.Handle
}

func (s *Session) act(method string, a action) (any, error) {
	m, err := s.mounted(a.ID)
	if err != nil {
		return nil, err
	}
	switch method {
	case "html":
		return m.HTML(), nil
	case "doc":
		return json.RawMessage(m.Doc().AppendJSON(nil)), nil
	case "source":
		if data := m.Bytes(); data != nil {
			return string(data), nil
		}
		return m.HTML(), nil
	case "range":
		if r, staged, err := m.locate(a.Handle); err == nil && !staged {
			return span(r), nil
		}
	case "edit":
		err = m.Apply(func(tr *transform.Transform) error { return tr.InsertText(a.From, a.To, a.Text) })
	case "apply":
		err = m.Apply(func(tr *transform.Transform) error { return addSteps(tr, a.Steps) })
	case "undo":
		err = m.Undo()
	case "redo":
		err = m.Redo()
	case "select":
		err = m.Select(editor.Selection{Anchor: a.From, Head: a.To})
	case "merge":
		err = m.Merge([]byte(a.Text))
	case "setReadOnly":
		m.SetReadOnly(a.On)
	case "openSource":
		m.OpenSource()
	case "setSource":
		m.SetSource(a.Text)
	case "closeSource":
		err = m.CloseSource()
	case "remove":
		s.remove(m)
	default:
		err = fmt.Errorf("there is no message %q", method)
	}
	return nil, err
}

func (s *Session) remove(m *mounted) {
	m.SetReadOnly(true) // for the calls that are under way
	if m.review != nil {
		m.review.Close()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, sets := range s.byProposing {
		sets.plain.Remove(m.id)
		sets.visual.Remove(m.id)
	}
	delete(s.editors, m.id)
}

func addSteps(tr *transform.Transform, steps []json.RawMessage) error {
	for _, data := range steps {
		step, err := transform.ParseStep(tr.Doc().Schema(), data, limit.Limits{})
		if err == nil {
			err = tr.Step(step)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
