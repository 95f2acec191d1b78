package ops

import (
	"errors"
	"fmt"
	"slices"

	"github.com/stet-engine/stet/internal/trace"
	"github.com/stet-engine/stet/mapping"
	"github.com/stet-engine/stet/transform"
	"github.com/stet-engine/stet/transform/command"
)

// command returns the command that op names, if op can run it.
func (e *Engine) command(op *Op) (command.Command, error) {
	i := slices.IndexFunc(e.Commands, func(c command.Command) bool { return c.ID == op.Command })
	if i < 0 {
		return command.Command{}, Errorf(ErrUnknownCommand, "this editor does not offer %q", op.Command)
	}
	c := e.Commands[i]
	switch {
	case c.Run == nil:
		return c, Errorf(ErrUnsupportedCommand, "%s does not act on a range", c.ID)
	case c.TakesValue && op.Value == nil:
		return c, Errorf(ErrUnsupportedCommand, "%s needs a value", c.ID)
	case !c.TakesValue && op.Value != nil:
		return c, Errorf(ErrArgument, "%s takes no value", c.ID)
	}
	return c, nil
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
	case len(value) > w.Policy.Limits.ContentBytes:
		return Errorf(ErrRejected, "the value is past the content size limit of %d", w.Policy.Limits.ContentBytes)
	case c.ID == "link" && value != "":
		err = w.allowAttr("a", "href", value)
	case c.ID == "image":
		err = w.allowAttr("img", "src", value)
	}
	if err != nil {
		return err
	}
	first := len(w.tx.Steps())
	err = w.runOn(c, r, value)
	if err == nil && w.marking && onlyUnmarks(w.tx.Steps()[first:]) {
		err = w.runOn(c, r, value) // all places toggle the same way
	}
	return err
}

// runOn runs c on a transform of its own, and takes its steps only if all pass the guards.
func (w *writer) runOn(c command.Command, r mapping.Range, value string) error {
	d := w.tx.Doc()
	if locked(d, r) {
		return ErrLocked
	}
	own := trace.New(d)
	err := Guard(func() error { return c.Run(own.Transform, r, value) })
	switch {
	case errors.Is(err, command.ErrBadValue):
		return fmt.Errorf("%w: %w", ErrArgument, err)
	case errors.Is(err, ErrRefused):
		return err
	case err != nil:
		return fmt.Errorf("%w: %w", ErrRefused, err)
	case unchanged(own):
		return Errorf(ErrRefused, "%s would change nothing here", c.ID)
	}
	if err := own.EachStep(commandMayEdit); err != nil {
		return err
	}
	return w.tx.Append(own)
}

// unchanged reports whether tx leaves its document as it was. It compares only
// what the steps touched.
func unchanged(tx *trace.Transform) bool {
	before, after := tx.Before(), tx.Doc()
	if before.Size() != after.Size() || before.Content().Len() != after.Content().Len() || !before.SameMarkup(after) {
		return false
	}
	r := tx.Trace().Extent(after)
	i, _ := after.Content().Find(r.From)
	j, _ := after.Content().Find(r.To)
	j = min(j+1, after.Content().Len())
	return before.Content().Range(i, j).Equal(after.Content().Range(i, j))
}

// onlyUnmarks reports whether steps do nothing but take marks off.
func onlyUnmarks(steps []transform.Step) bool {
	return len(steps) > 0 && !slices.ContainsFunc(steps, func(step transform.Step) bool {
		_, unmarks := step.(transform.RemoveMarkStep)
		return !unmarks
	})
}

// marksSome reports whether the current op's command would put a mark on at one of places.
func (w *writer) marksSome(places []place) bool {
	c, err := w.command(w.op)
	return err == nil && !c.TakesValue && slices.ContainsFunc(places, func(p place) bool {
		tr := transform.New(w.tx.Doc())
		if Guard(func() error { return c.Run(tr, p.Range, "") }) != nil {
			return false
		}
		return tr.Changed() && !onlyUnmarks(tr.Steps()) && !changesBlocks(tr.Steps())
	})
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
