package ops

import (
	"errors"
	"fmt"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/format"
	"github.com/stet-engine/stet/internal/fields"
	"github.com/stet-engine/stet/transform"
)

// setMeta runs the current op's [Op.Meta].
func (w *writer) setMeta() error {
	if w.Notation == nil {
		return Errorf(ErrRefused, "this document has no front matter or head to hold meta")
	}
	typ := w.Schema.Node(w.Notation.MetaType())
	attr := typ.Spec().Attrs[0].Name
	old := ""
	if first := w.tx.Doc().Content().First(); first.Type() == typ {
		old = first.Source()
	}
	source := old
	for key, value := range w.op.Meta.All() {
		changed, err := w.withMeta(source, key, value)
		if err != nil {
			return err
		}
		if w.hasStrayMeta(key) {
			return Errorf(ErrRefused, `meta.%.64s: the page has that outside its head; change it with "in":["fields"]`, key)
		}
		if value == nil && source != "" && w.hasMeta(changed, key) {
			return Errorf(ErrRefused, "meta.%.64s: the page has that more than once, so only the owner can remove it", key)
		}
		if source != "" || value != nil {
			source = changed
		}
	}
	w.outcome.Counts[w.index] += w.op.Meta.Len()
	switch {
	case source == old:
		return nil
	case old != "":
		return w.tx.Step(transform.AttrStep{Pos: 0, Attr: attr, Value: source})
	}
	leaf, err := typ.New(doc.Attrs{}.With(attr, source), doc.Fragment{}, doc.MarkSet{})
	if err != nil {
		return err
	}
	return w.tx.Step(transform.ReplaceStep{Slice: doc.Slice{Content: doc.NewFragment(leaf)}})
}

// hasMeta reports whether source has a value for key.
func (w *writer) hasMeta(source, key string) bool {
	if source == "" {
		return false
	}
	rest, err := w.Notation.SetMeta(source, key, nil)
	return err == nil && rest != source
}

// hasStrayMeta reports whether a mistake in a page's markup has left the element for key out of
// its head. A browser still takes that.
func (w *writer) hasStrayMeta(key string) (found bool) {
	d := w.tx.Doc()
	d.Walk(0, d.Content().Size(), func(n *doc.Node, _ int, _ *doc.Node, _ int) bool {
		isStray := n.Type().Keep() == doc.Hidden && n.Type().Name() != w.Notation.MetaType()
		found = found || isStray && w.hasMeta(n.Source(), key)
		return !found
	})
	return found
}

// withMeta returns source with a value for key, if an agent may set that.
func (w *writer) withMeta(source, key string, value any) (string, error) {
	fail := func(kind, cause error) (string, error) {
		return "", Own(fmt.Errorf("%w: meta.%.64s: %w", kind, key, cause))
	}
	if !fields.AllowsKey(key, w.Policy) {
		return fail(ErrPreserved, fmt.Errorf("it is not a descriptive key, such as title, description, date, tags or draft, so %w", format.ErrOwnersMeta))
	}
	object, changesList := value.(doc.Attrs)
	var change listChange
	if changesList {
		var err error
		if change, err = parseListChange(object); err != nil {
			return fail(ErrRejected, err)
		}
		value = change.brings()
	}
	if err := fields.CheckMeta(key, value, w.Policy); err != nil {
		return fail(ErrRejected, err)
	}
	var old any
	for _, e := range w.Notation.Meta(source) {
		if !strings.EqualFold(e.Key, key) {
			continue
		}
		if fields.CheckMeta(e.Key, e.Value, w.Policy) != nil {
			return fail(ErrPreserved, fmt.Errorf("its value has markup, so %w", format.ErrOwnersMeta))
		}
		old = e.Value
	}
	if changesList {
		list, changed, err := change.apply(old)
		if err != nil {
			return fail(ErrRefused, err)
		}
		if !changed {
			return source, nil
		}
		value = list
	}
	source, err := w.Notation.SetMeta(source, key, value)
	switch {
	case errors.Is(err, format.ErrOwnersMeta):
		return fail(ErrPreserved, err)
	case err != nil:
		return fail(ErrRefused, err)
	}
	return source, nil
}
