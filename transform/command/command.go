// Package command holds editing commands: those of an editor's toolbar, in a
// [Registry], and the general ones that they are made of.
//
// A command adds steps to a [transform.Transform], and can write in no other
// way. One that fails adds none.
//
// The general commands, such as [ToggleMark] and [WrapInList], do what
// ProseMirror's commands of those names do for a selection. The toolbar's find
// their node and mark types by [doc.Role], and also keep these rules:
//
//   - Only deleteRow and deleteColumn delete content.
//   - Positions in text survive a change of structure.
//   - No id is repeated.
//   - [doc.Hidden] leaves neither stop a command nor get lost.
//   - A command that would change nothing is [ErrNotApplicable].
package command

import (
	"errors"
	"fmt"
	"slices"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/mapping"
	"github.com/stet-engine/stet/transform"
)

var (
	// ErrNotApplicable reports a command that has no clean result on its range.
	ErrNotApplicable = errors.New("the command does not apply here")
	// ErrBadValue reports a value that a command does not accept.
	ErrBadValue = errors.New("bad value")
)

func notApplicable(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrNotApplicable, fmt.Sprintf(format, args...))
}

func badValue(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrBadValue, fmt.Sprintf(format, args...))
}

// A Command is one item of a toolbar.
type Command struct {
	ID, Label string
	// TakesValue says that Run needs a value, which may be empty.
	TakesValue bool
	// Available reports whether a schema can store the result. Nil means always.
	Available func(*doc.Schema) bool
	// Run applies the command to a range of tr's document: inline text, or whole
	// blocks, items or rows. It is nil for an item that cannot run on a range.
	Run func(tr *transform.Transform, at mapping.Range, value string) error
}

// A Registry is an immutable, ordered set of commands. The zero Registry is empty.
type Registry struct {
	commands []Command
}

// With returns r with cmds. Each takes the place of the command with its ID, or
// else goes at the end.
func (r Registry) With(cmds ...Command) Registry {
	out := Registry{slices.Clone(r.commands)}
	for _, c := range cmds {
		if i := out.index(c.ID); i >= 0 {
			out.commands[i] = c
		} else {
			out.commands = append(out.commands, c)
		}
	}
	return out
}

func (r Registry) index(id string) int {
	return slices.IndexFunc(r.commands, func(c Command) bool { return c.ID == id })
}

// Lookup returns the command with the ID.
func (r Registry) Lookup(id string) (Command, bool) {
	if i := r.index(id); i >= 0 {
		return r.commands[i], true
	}
	return Command{}, false
}

// All returns the commands in order.
func (r Registry) All() []Command { return slices.Clone(r.commands) }

// A span is a resolved range.
type span struct {
	from, to *doc.Pos
}

func resolve(d *doc.Node, at mapping.Range) (s span, err error) {
	if at.From > at.To {
		return s, fmt.Errorf("%w: the range from %d to %d runs backwards", doc.ErrPosition, at.From, at.To)
	}
	if s.from, err = d.Resolve(at.From); err == nil {
		s.to, err = d.Resolve(at.To)
	}
	return s, err
}

func (s span) root() *doc.Node       { return s.from.Node(0) }
func (s span) bounds() mapping.Range { return mapping.Range{From: s.from.Pos(), To: s.to.Pos()} }

func (s span) walk(visit func(n *doc.Node, pos int, parent *doc.Node, index int) bool) {
	s.root().Walk(s.from.Pos(), s.to.Pos(), visit)
}

// attempt runs edit on a range, all or nothing. What the schema refuses is not applicable.
func attempt(tr *transform.Transform, at mapping.Range, edit func(span) error) error {
	s, err := resolve(tr.Doc(), at)
	if err != nil {
		return err
	}
	err = tr.Try(func() error { return edit(s) })
	if errors.Is(err, doc.ErrInvalid) {
		return notApplicable("%v", err)
	}
	return err
}
