// Package oracle holds stet to ProseMirror's results.
//
// An [Op] is one call, in JSON, that both can make. The tests of this package
// make seeded random calls on stet and on the published ProseMirror packages in
// Node, and compare. Other packages' tests replay recorded calls.
package oracle

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/mapping"
	"github.com/stet-engine/stet/transform"
	"github.com/stet-engine/stet/transform/command"
)

// ErrMalformed reports an Op that has an unknown name or an unreadable argument.
var ErrMalformed = errors.New("malformed op")

// An Op is a call of a method of ProseMirror's Transform, of one of its
// functions that ask about a document, or of a command. A command's name starts
// with "command.", and its first two arguments are the selection.
type Op struct {
	Name string            `json:"op"`
	Args []json.RawMessage `json:"args"`
}

// Run makes the call on tr. A question has an answer; other calls return nil.
func (op Op) Run(tr *transform.Transform) (answer any, err error) {
	a := &args{op: op, tr: tr, schema: tr.Doc().Schema()}
	answer, ok := a.ask()
	if !ok {
		err = a.edit()
	}
	if a.err != nil {
		return nil, fmt.Errorf("%w: %s: %w", ErrMalformed, op.Name, a.err)
	}
	return answer, err
}

func (a *args) ask() (answer any, ok bool) {
	switch d := a.tr.Doc(); a.op.Name {
	case "canSplit":
		return transform.CanSplit(d, a.int(0), a.int(1), a.markups(2)...), true
	case "canJoin":
		return transform.CanJoin(d, a.int(0)), true
	case "insertPoint":
		if pos, ok := transform.InsertPoint(d, a.int(0), a.nodeType(1)); ok {
			return pos, true
		}
		return false, true
	}
	return nil, false
}

func (a *args) edit() error {
	switch tr := a.tr; a.op.Name {
	case "replace":
		return tr.Replace(a.int(0), a.int(1), a.slice(2))
	case "replaceRange":
		return tr.ReplaceRange(a.int(0), a.int(1), a.slice(2))
	case "replaceWith":
		return tr.ReplaceWith(a.int(0), a.int(1), a.fragment(2))
	case "insert":
		return tr.Insert(a.int(0), a.fragment(1))
	case "replaceRangeWith":
		return tr.ReplaceRangeWith(a.int(0), a.int(1), a.node(a.op.Args[2]))
	case "insertText":
		return tr.InsertText(a.int(0), a.int(1), arg[string](a, 2))
	case "delete":
		return tr.Delete(a.int(0), a.int(1))
	case "deleteRange":
		return tr.DeleteRange(a.int(0), a.int(1))
	case "addMark":
		return tr.AddMark(a.int(0), a.int(1), a.mark(a.op.Args[2]))
	case "removeMark":
		switch name := arg[any](a, 2).(type) {
		case nil:
			return tr.RemoveAllMarks(a.int(0), a.int(1))
		case string:
			return tr.RemoveMarkType(a.int(0), a.int(1), a.schema.Mark(name))
		}
		return tr.RemoveMark(a.int(0), a.int(1), a.mark(a.op.Args[2]))
	case "addNodeMark":
		return tr.AddNodeMark(a.int(0), a.mark(a.op.Args[1]))
	case "removeNodeMark":
		if name, ok := arg[any](a, 1).(string); ok {
			return tr.RemoveNodeMarkType(a.int(0), a.schema.Mark(name))
		}
		return tr.RemoveNodeMark(a.int(0), a.mark(a.op.Args[1]))
	case "split":
		return tr.Split(a.int(0), a.int(1), a.markups(2)...)
	case "join":
		return tr.Join(a.int(0), a.int(1))
	case "lift":
		return tr.Lift(a.blockRange(0), a.int(1))
	case "wrap":
		return tr.Wrap(a.blockRange(0), a.markups(1)...)
	case "setBlockType":
		if _, ok := arg[any](a, 3).([]any); !ok {
			return tr.SetBlockType(a.int(0), a.int(1), a.nodeType(2), a.attrs(3))
		}
		each, i := arg[[]doc.Attrs](a, 3), -1
		return tr.SetBlockTypeFunc(a.int(0), a.int(1), a.nodeType(2), func(*doc.Node) doc.Attrs { i++; return each[i] })
	case "setNodeMarkup":
		return tr.SetNodeMarkup(a.int(0), a.nodeType(1), a.attrs(2), a.marksOr(3, tr.Doc().NodeAt(a.int(0))))
	case "setNodeAttribute":
		return tr.SetNodeAttribute(a.int(0), arg[string](a, 1), arg[any](a, 2))
	case "setDocAttribute":
		return tr.SetDocAttribute(arg[string](a, 0), arg[any](a, 1))
	case "step":
		return tr.Step(a.step(0))
	case "maybeStep":
		_ = tr.Step(a.step(0))
		return nil
	case "replaceStep":
		return tr.Step(transform.ReplaceStep{From: a.int(0), To: a.int(1), Slice: a.slice(2), Structure: arg[bool](a, 3)})
	case "addMarkStep":
		return tr.Step(transform.AddMarkStep{From: a.int(0), To: a.int(1), Mark: a.mark(a.op.Args[2])})
	case "removeMarkStep":
		return tr.Step(transform.RemoveMarkStep{From: a.int(0), To: a.int(1), Mark: a.mark(a.op.Args[2])})
	}
	return a.command()
}

func (a *args) command() error {
	switch tr, at := a.tr, (mapping.Range{From: a.int(0), To: a.int(1)}); a.op.Name {
	case "command.toggleMark":
		mark, err := a.schema.Mark(arg[string](a, 2)).New(a.attrs(3))
		a.note(err)
		options := a.attrs(4)
		return command.ToggleMark(tr, at, mark, command.ToggleOptions{
			AddWhenPartial:    options.Get("removeWhenPresent") == false,
			SkipInlineAtoms:   options.Get("enterInlineAtoms") == false,
			IncludeWhitespace: options.Bool("includeWhitespace"),
		})
	case "command.setBlockType":
		return command.SetBlockType(tr, at, a.markup(2))
	case "command.wrapIn":
		return command.WrapIn(tr, at, a.markup(2))
	case "command.wrapInList":
		return command.WrapInList(tr, at, a.markup(2))
	case "command.liftListItem":
		return command.LiftListItem(tr, at, a.nodeType(2))
	case "command.sinkListItem":
		return command.SinkListItem(tr, at, a.nodeType(2))
	case "command.lift":
		return command.Lift(tr, at)
	}
	a.note(errors.New("no such op"))
	return nil
}

// args reads the arguments of an op, and keeps the first error.
type args struct {
	op     Op
	tr     *transform.Transform
	schema *doc.Schema
	err    error
}

func (a *args) note(err error) { a.err = cmp.Or(a.err, err) }

func arg[T any](a *args, i int) (value T) {
	a.note(json.Unmarshal(a.op.Args[i], &value))
	return value
}

func (a *args) int(i int) int                { return arg[int](a, i) }
func (a *args) attrs(i int) doc.Attrs        { return arg[doc.Attrs](a, i) }
func (a *args) nodeType(i int) *doc.NodeType { return a.schema.Node(arg[string](a, i)) }

func (a *args) markup(i int) transform.Markup {
	return transform.Markup{Type: a.nodeType(i), Attrs: a.attrs(i + 1)}
}

func (a *args) markups(i int) (list []transform.Markup) {
	type typed struct {
		Type  string
		Attrs doc.Attrs
	}
	for _, t := range arg[[]typed](a, i) {
		list = append(list, transform.Markup{Type: a.schema.Node(t.Type), Attrs: t.Attrs})
	}
	return list
}

func (a *args) node(data []byte) *doc.Node {
	n, err := a.schema.ParseNode(data, limit.Limits{})
	a.note(err)
	return n
}

func (a *args) fragment(i int) doc.Fragment {
	var nodes []*doc.Node
	for _, data := range arg[[]json.RawMessage](a, i) {
		nodes = append(nodes, a.node(data))
	}
	return doc.NewFragment(nodes...)
}

func (a *args) slice(i int) doc.Slice {
	s, err := a.schema.ParseSlice(a.op.Args[i], limit.Limits{})
	a.note(err)
	return s
}

func (a *args) mark(data []byte) doc.Mark {
	m, err := a.schema.ParseMark(data)
	a.note(err)
	return m
}

// marksOr returns the marks that argument i lists or, if it is null, those of n.
func (a *args) marksOr(i int, n *doc.Node) (set doc.MarkSet) {
	list := arg[[]json.RawMessage](a, i)
	if list == nil && n != nil {
		return n.Marks()
	}
	for _, data := range list {
		set = set.Add(a.mark(data))
	}
	return set
}

func (a *args) step(i int) transform.Step {
	s, err := transform.ParseStep(a.schema, a.op.Args[i], limit.Limits{})
	a.note(err)
	return s
}

func (a *args) blockRange(i int) doc.BlockRange {
	r := arg[struct{ From, To, Depth int }](a, i)
	from, err := a.tr.Doc().Resolve(r.From)
	a.note(err)
	to, err := a.tr.Doc().Resolve(r.To)
	a.note(err)
	return doc.BlockRange{From: from, To: to, Depth: r.Depth}
}
