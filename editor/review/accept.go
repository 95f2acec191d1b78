package review

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/internal/filestate"
	"github.com/stet-engine/stet/internal/sibling"
)

// Accept applies changes from [Document.Proposals], all or none, as one run. It
// first takes in what was saved to the editor's file elsewhere. If the text of one
// of them has changed, it fails with a [*ConflictError].
//
// Deciding on a change of a draft ends that draft, as if it had been submitted.
func (d *Document) Accept(changes ...Change) error {
	if len(changes) == 0 {
		return nil
	}
	if err := d.editor.Reload(); err != nil {
		return err
	}
	var f proposalsFile
	policy := d.editor.Policy()
	return d.store.update(d.id, proposalsKind, &f, func() error {
		f.upgrade(sibling.Of(d.editor).Current())
		taken, from, err := f.take(changes)
		if err != nil {
			return err
		}
		var a acceptance // of the last try, as there is another if the file changes meanwhile
		origin := editor.Origin{Agent: cmp.Or(from[0].Author, "agent"), Via: fmt.Sprint("proposal ", from[0].ID)}
		err = sibling.Of(d.editor).Rewrite(origin, func(current filestate.Version) (filestate.Version, error) {
			var err error
			a, err = accept(newResolver(current, policy), taken, from)
			return a.after, err
		})
		if err == nil {
			f.reanchor(a)
		}
		return err
	})
}

// An acceptance is edits, with the document before and after them.
type acceptance struct {
	before resolver
	edits  []edit
	after  filestate.Version
}

// accept works out what changes do together. from has the proposal of each.
func accept(before resolver, changes []storedChange, from []*storedProposal) (acceptance, error) {
	a := acceptance{before: before}
	var reasons []string
	for i, c := range changes {
		edits, conflict := before.resolve(c.Edits)
		a.edits = append(a.edits, edits...)
		if conflict != nil {
			reasons = append(reasons, fmt.Sprintf("change %d of proposal %d: %s", c.Number, from[i].ID, conflict))
		}
	}
	if reasons != nil {
		return a, &ConflictError{reasons}
	}
	if inOrder(a.edits) {
		a.after, _ = result(before.Doc(), a.edits)
	}
	if a.after.Doc == nil {
		return a, &ConflictError{[]string{"the changes do not fit together"}}
	}
	return a, nil
}

// reanchor takes the changes that still wait through a. Their anchors might not
// outlast it: a may rename the heading that tells a change's text from its twins.
func (f *proposalsFile) reanchor(a acceptance) {
	if len(f.Proposals) == 0 {
		return
	}
	after := newResolver(a.after, a.before.policy)
	for _, p := range f.Proposals {
		for _, c := range p.Changes {
			edits, _ := a.before.resolve(c.Edits) // a conflict has none, and stays as it is
			for i, e := range shifted(a.after.Doc, edits, a.edits) {
				c.Edits[i] = after.describe(e)
			}
		}
	}
}

// shifted returns the edits of one change as they lie in d, which came of
// applying others, or nil if one of those is in their way.
func shifted(d *doc.Node, edits, applied []edit) []edit {
	if !inOrder(slices.Concat(edits, applied)) {
		return nil
	}
	var out []edit
	for _, e := range edits {
		from := e.from
		for _, other := range applied {
			if other.to() <= e.from {
				from += other.new.Size() - other.old.Size()
			}
		}
		moved, ok := editAt(d, from, e.old.Size(), e.new)
		if !ok || !moved.old.Equal(e.old) {
			return nil
		}
		moved.source = e.source
		out = append(out, moved)
	}
	return out
}
