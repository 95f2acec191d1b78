package editor

import (
	"errors"
	"fmt"
	"slices"

	"github.com/stet-engine/stet/mapping"
	"github.com/stet-engine/stet/transform"
	"github.com/stet-engine/stet/transform/command"
)

// command returns the command that op names, if op can run it.
func (s *state) command(op *Op) (command.Command, error) {
	i := slices.IndexFunc(s.commands, func(c command.Command) bool { return c.ID == op.Command })
	if i < 0 {
		return command.Command{}, errorf(ErrUnknownCommand, "this editor does not offer %q", op.Command)
	}
	switch c := s.commands[i]; {
	case c.Run == nil:
		return c, errorf(ErrUnsupportedCommand, "%s does not act on a range", c.ID)
	case c.TakesValue && op.Value == nil:
		return c, errorf(ErrUnsupportedCommand, "%s needs a value", c.ID)
	case !c.TakesValue && op.Value != nil:
		return c, errorf(ErrArgument, "%s takes no value", c.ID)
	default:
		return c, nil
	}
}

// discards reports whether op removes content, so that it must not run where
// someone else has changed that.
func (op *Op) discards() bool {
	return op.removes() || op.Command == "deleteRow" || op.Command == "deleteColumn"
}

func (w *writer) runCommand(r mapping.Range) error {
	c, err := w.command(w.op)
	if err != nil {
		return err
	}
	value := ""
	if c.TakesValue {
		value = *w.op.Value
	}
	switch {
	case len(value) > w.opts.Limits.ContentBytes:
		return errorf(ErrRejected, "the value is past the content size limit of %d", w.opts.Limits.ContentBytes)
	case c.ID == "link" && value != "":
		err = w.allowAttr("a", "href", value)
	case c.ID == "image":
		err = w.allowAttr("img", "src", value)
	}
	if err != nil {
		return err
	}
	return w.runOn(c, r, value)
}

// runOn runs c on a transform of its own, and takes its steps only if all pass the guards.
func (w *writer) runOn(c command.Command, r mapping.Range, value string) error {
	d := w.tx.Doc()
	if locked(d, r) {
		return ErrLocked
	}
	own := &transaction{Transform: transform.New(d)}
	switch err := guarded(func() error { return c.Run(own.Transform, r, value) }); {
	case errors.Is(err, command.ErrBadValue):
		return fmt.Errorf("%w: %w", ErrArgument, err)
	case errors.Is(err, ErrRefused):
		return err
	case err != nil:
		return fmt.Errorf("%w: %w", ErrRefused, err)
	case unchanged(own):
		return errorf(ErrRefused, "%s would change nothing here", c.ID)
	}
	if err := own.eachStep(commandMayEdit); err != nil {
		return err
	}
	w.tx.traced()
	for _, step := range own.Steps() {
		if err := w.tx.Step(step); err != nil {
			return err
		}
	}
	w.tx.trace = append(w.tx.trace, own.trace...)
	return nil
}

// unchanged reports whether tx leaves its document as it was. It compares only
// what the steps touched.
func unchanged(tx *transaction) bool {
	before, after := tx.Before(), tx.Doc()
	if before.Size() != after.Size() || !before.SameMarkup(after) {
		return false
	}
	from, tail := before.Content().Size(), before.Content().Size()
	size := from
	for _, e := range tx.traced() {
		from, tail = min(from, e.before.From), min(tail, size-e.before.To)
		size += e.after.To - e.before.To
	}
	i, _ := before.Content().Find(from)
	j, _ := before.Content().Find(max(size-tail, from))
	if before.Content().Len() != after.Content().Len() {
		return false
	}
	j = min(j+1, before.Content().Len())
	return before.Content().Range(i, j).Equal(after.Content().Range(i, j))
}

// changesBlocks reports whether steps do more than mark text or add inline nodes.
func changesBlocks(steps []transform.Step) bool {
	return slices.ContainsFunc(steps, func(step transform.Step) bool {
		switch s := step.(type) {
		case transform.AddMarkStep, transform.RemoveMarkStep:
			return false
		case transform.ReplaceStep:
			return s.Slice.Content.Len() == 0 || !isInline(s.Slice.Content)
		}
		return true
	})
}
