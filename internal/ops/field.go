package ops

// This file changes fields: where text has matched in them, and the type of a box.

import (
	"html"
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/format"
	"github.com/stet-engine/stet/internal/fields"
	"github.com/stet-engine/stet/internal/trace"
	"github.com/stet-engine/stet/mapping"
)

// atPlaces runs the current op at places, which may be in the text or in fields.
func (w *writer) atPlaces(places []place) error {
	first := slices.IndexFunc(places, w.changesField)
	if first < 0 {
		return w.atEach(places)
	}
	var changes []fields.Change
	var others []place
	var last *fields.Field
	for _, p := range slices.Backward(places) { // so that the offsets in a value hold
		switch {
		case !w.changesField(p):
			others = append(others, p)
			continue
		case locked(w.tx.Doc(), p.Range) && w.op.Target.All:
			w.outcome.Skipped = append(w.outcome.Skipped, Skip{Op: w.index, Reason: "locked", Context: p.context()})
			continue
		case p.field != last:
			changes, last = append(changes, fields.Change{Field: *p.field, To: p.field.Value}), p.field
		}
		c := &changes[len(changes)-1]
		var err error
		if c.To, err = w.editedValue(c.To, p.hit); err != nil {
			return err
		}
		w.outcome.Counts[w.index]++
	}
	slices.Reverse(changes)
	slices.Reverse(others)
	return w.changeFields(changes, others)
}

// changesField reports whether the current op changes the value of a field at p. A set op
// does so only to give an address; with other attributes, the field names its link or image.
func (w *writer) changesField(p place) bool {
	if p.field == nil || w.op.Kind != Set {
		return p.field != nil
	}
	return p.field.IsAddress() && w.op.Attrs.Len() == 1 && w.newAddress() != ""
}

func (w *writer) newAddress() string { return w.op.Attrs.String("href") + w.op.Attrs.String("src") }

// editedValue returns value after the current op at hit.
func (w *writer) editedValue(value string, hit doc.Hit) (string, error) {
	from, to := hit.Offsets()
	switch {
	case w.op.Kind == Set:
		return w.newAddress(), nil
	case w.op.Kind == Delete:
		return value[:from] + value[to:], nil
	case w.op.Position == Before:
		to = from
	case w.op.Position == After:
		from = to
	}
	text, err := w.fieldText(hit)
	return value[:from] + text + value[to:], err
}

// fieldText returns the current op's content as text for a field.
func (w *writer) fieldText(hit doc.Hit) (string, error) {
	if w.op.Plain != "" {
		return w.plainFor(hit)
	}
	content := w.op.Content
	if err := content.Err(); err != nil {
		return "", fieldError(err)
	}
	text := content.HTML()
	if inner, ok := strings.CutPrefix(text, "<p>"); ok {
		text = strings.TrimSuffix(strings.TrimSuffix(inner, "\n"), "</p>")
	}
	if strings.Contains(text, "<") || len(content.Removed()) > 0 {
		return "", Errorf(ErrRejected, "a field or an address holds only text; send it as plain")
	}
	return html.UnescapeString(text), nil
}

// changeFields makes changes, and runs the current op at others, which are in the text.
// A link that shows its own address goes on doing so.
func (w *writer) changeFields(changes []fields.Change, others []place) error {
	x := w.fieldIndex()
	for _, c := range changes {
		if locked(x.doc, c.Range) {
			return ErrLocked
		}
		if len(c.To) > w.Policy.Limits.ContentBytes {
			return Errorf(ErrRejected, "%s is past the content size limit of %d", c.Name, w.Policy.Limits.ContentBytes)
		}
		if err := fields.Check(c.Field.Field, c.To, w.Policy); err != nil {
			return fieldError(err)
		}
	}
	steps, err := fields.Steps(x.doc, changes)
	if err != nil {
		return fieldError(err)
	}
	for _, step := range steps {
		if err := w.tx.Step(step); err != nil {
			return fieldError(err)
		}
	}
	moves := follower{tx: w.tx, start: len(w.tx.Steps())}
	if err := w.atEach(others); err != nil {
		return err
	}
	for _, c := range slices.Backward(changes) {
		shown := x.shownAs(&c.Field)
		r, alive, _ := moves.follow(c.Range)
		if shown == "" || !alive || c.To == c.Value {
			continue
		}
		text := strings.TrimPrefix(c.To, strings.TrimSuffix(c.Value, shown))
		if err := w.retext(r, text); err != nil {
			return err
		}
	}
	return nil
}

// retext gives other text to r, which has the same marks all along.
func (w *writer) retext(r mapping.Range, text string) error {
	if text == "" {
		return Errorf(ErrRejected, "a link that shows its address would be left empty")
	}
	s, err := resolve(w.tx.Doc(), r)
	if err != nil {
		return err
	}
	return w.putFlat(s, doc.NewFragment(w.Schema.Text(text, s.from.NodeAfter().Marks())))
}

// setKind changes the type of the box that s is, or else of the innermost around it.
func (w *writer) setKind(s span, value any) error {
	x, r := w.fieldIndex(), s.extent()
	var box *fields.Field
	for i, f := range x.fields {
		if f.Kind != format.Box {
			continue
		}
		extent := mapping.Range{From: f.Range.From, To: f.Range.From + x.doc.NodeAt(f.Range.From).Size()}
		if trace.Within(r, extent) {
			box = &x.fields[i]
		}
	}
	kind, _ := value.(string)
	kind = strings.ToLower(kind)
	switch {
	case box == nil:
		return Errorf(ErrArgument, "the target is in no alert or admonition to set kind on")
	case !slices.Contains(w.Boxes, kind):
		return Errorf(ErrArgument, "attrs.kind must be one of %s", strings.Join(w.Boxes, ", "))
	}
	return w.changeFields([]fields.Change{{Field: *box, To: kind}}, nil)
}
