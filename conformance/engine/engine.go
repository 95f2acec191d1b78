// Package engine runs conformance cases against stet's Go engine.
package engine

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/stet-engine/stet/conformance"
	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/htmldoc"
	"github.com/stet-engine/stet/doc/schemas"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/editor/review"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/tools"
	"github.com/stet-engine/stet/transform"
	"github.com/stet-engine/stet/transform/command"
)

// Engine is stet as a [conformance.Implementation].
type Engine struct{}

// options is what a case's "options" may hold.
type options struct {
	MaxChars  int  `json:"max_chars"`
	Approvals bool `json:"approvals"`
	Comments  bool `json:"comments"`
	Proposals bool `json:"proposals"`
	Runs      bool `json:"runs"`
}

// Start implements [conformance.Implementation].
func (Engine) Start(_ context.Context, setup conformance.Setup) (conformance.Session, error) {
	var opts options
	if setup.Options != nil {
		dec := json.NewDecoder(bytes.NewReader(setup.Options))
		dec.DisallowUnknownFields()
		if err := dec.Decode(&opts); err != nil {
			return nil, fmt.Errorf("%w: options: %w", conformance.ErrUnsupported, err)
		}
	}
	allow, err := policy(setup.Policy)
	if err != nil {
		return nil, err
	}
	s := new(session)
	host := tools.Options{Allow: allow, MaxChars: opts.MaxChars, Comments: opts.Comments, Proposals: opts.Proposals}
	if opts.Comments || opts.Proposals || opts.Runs {
		s.desk = review.New(review.Memory(), review.Options{})
	}
	if opts.Approvals {
		s.approvals = review.NewApprovals(s.approve, nil)
	}
	host.Review, host.Approvals = s.desk, s.approvals
	s.set = tools.New(host)
	return s, nil
}

func policy(name string) (func(tools.Request) bool, error) {
	switch id, only := strings.CutPrefix(name, "only:"); {
	case name == "":
		return nil, nil
	case name == "read-only":
		return tools.ReadOnly, nil
	case name == "deny-all":
		return func(tools.Request) bool { return false }, nil
	case only:
		return func(r tools.Request) bool { return r.ReadOnly || r.Editor == id }, nil
	}
	return nil, fmt.Errorf("unknown policy %q", name)
}

type session struct {
	set       *tools.Set
	desk      *review.Desk
	approvals *review.Approvals
	answers   []reviewStep // for the next asks
	failed    error        // of an author step taken while a call waited
}

func (s *session) Mount(_ context.Context, spec conformance.Editor) error {
	e, err := open(spec)
	if err == nil {
		s.set.Add(e)
	}
	return err
}

func open(spec conformance.Editor) (*editor.Editor, error) {
	opts := editor.Options{ID: spec.ID, Label: spec.Label, Dialect: spec.Dialect, ReadOnly: spec.ReadOnly, Toolbar: spec.Toolbar}
	if spec.Toolbar2 != nil {
		opts.Toolbar = new(*cmp.Or(spec.Toolbar, new(command.DefaultToolbar)) + " " + *spec.Toolbar2)
	}
	var d *doc.Node
	var err error
	switch {
	case spec.File != "":
		return editor.OpenBytes(spec.File, []byte(spec.Source), opts)
	case spec.Schema != nil:
		var schema *doc.Schema
		if schema, err = parseSchema(spec.Schema); err == nil {
			d, err = schema.ParseDoc(spec.Doc, limit.Limits{})
		}
	default:
		d, _, err = htmldoc.Parse(schemas.OpenLeaf(), spec.HTML, limit.Limits{})
	}
	if err != nil {
		return nil, err
	}
	return editor.New(d, opts), nil
}

// parseSchema reads a schema's spec, or the name of a built-in one.
func parseSchema(data json.RawMessage) (*doc.Schema, error) {
	var name string
	if json.Unmarshal(data, &name) != nil {
		return doc.ParseSchema(data)
	}
	if schema, ok := schemas.ByName(name); ok {
		return schema, nil
	}
	return nil, fmt.Errorf("%w: no built-in one is called %q", doc.ErrSchema, name)
}

func (s *session) Call(ctx context.Context, tool string, args json.RawMessage) (json.RawMessage, error) {
	reply := s.set.Call(ctx, tool, args)
	return reply.JSON, s.failed
}

func (s *session) editor(id string) (*editor.Editor, error) {
	if e := s.set.Editor(id); e != nil {
		return e, nil
	}
	return nil, fmt.Errorf("no editor has the id %q", id)
}

func (s *session) Author(_ context.Context, a conformance.Action) error {
	e, err := s.editor(a.ID)
	if err != nil {
		return err
	}
	switch a.Kind {
	case "edit":
		return e.Apply(func(tr *transform.Transform) error { return tr.InsertText(a.From, a.To, a.Text) })
	case "steps":
		return e.Apply(func(tr *transform.Transform) error { return applySteps(tr, a.Steps) })
	case "undo":
		return e.Undo()
	case "redo":
		return e.Redo()
	case "select":
		return e.Select(editor.Selection{Anchor: a.From, Head: a.To})
	case "save-file":
		return e.Merge([]byte(a.Text))
	case "readonly":
		e.SetReadOnly(a.On)
	case "source-open":
		e.OpenSource()
	case "source-edit":
		e.SetSource(a.HTML)
	case "source-close":
		return e.CloseSource()
	case "unmount":
		s.set.Remove(a.ID)
	default:
		return s.review(e, a)
	}
	return nil
}

func applySteps(tr *transform.Transform, data json.RawMessage) error {
	var steps []json.RawMessage
	if err := json.Unmarshal(data, &steps); err != nil {
		return err
	}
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

func (s *session) Snapshot(_ context.Context, view conformance.View, id string) (string, error) {
	e, err := s.editor(id)
	switch {
	case err != nil:
		return "", err
	case view == conformance.Doc:
		return string(e.Doc().AppendJSON(nil)), nil
	case view == conformance.Source && e.Bytes() != nil:
		return string(e.Bytes()), nil
	}
	return e.HTML(), nil
}

func (s *session) Close() error { return nil }
