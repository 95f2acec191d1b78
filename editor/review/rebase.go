package review

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/internal/filestate"
	"github.com/stet-engine/stet/internal/sibling"
)

// catchUp makes r, which is locked, the document in live with r's stored changes.
func (r *Draft) catchUp(live *editor.Editor) error {
	if r.proposal == 0 {
		return nil
	}
	var f proposalsFile
	if err := r.store.load(r.id, proposalsKind, &f); err != nil {
		return err
	}
	p := f.get(r.proposal)
	if p == nil || !p.Draft {
		return ErrDraftEnded
	}
	now := sibling.Of(live).Current()
	if r.base.Doc.Equal(now.Doc) && bytes.Equal(r.base.Bytes, now.Bytes) {
		return nil
	}
	return r.rebase(live, p.Changes)
}

// rebase starts r anew from live, with those of changes that still apply. Handles
// on text that this leaves alone go on working.
func (r *Draft) rebase(live *editor.Editor, changes []storedChange) error {
	fork := sibling.Of(live.As(r.agent)).Fork()
	start := sibling.Of(fork).Current()
	base := newResolver(start, fork.Policy())
	var all []edit
	var aside []storedChange
	for _, c := range changes {
		edits, conflict := base.resolve(c.Edits)
		with := slices.Concat(all, edits)
		if conflict == nil && inOrder(with) {
			all = with
		} else {
			aside = append(aside, c)
		}
	}
	next, err := result(base.Doc(), all)
	if err == nil {
		err = become(fork, next)
	}
	if err != nil {
		if _, open := fork.Source(); open {
			return editor.ErrSourceView
		}
		aside = changes // they do not fit together
	}
	if become(r.editor, sibling.Of(fork).Current()) != nil || !r.editor.Doc().Equal(fork.Doc()) {
		r.editor = fork
	}
	r.base, r.staged, r.aside = start, len(changes), aside
	r.written = r.written || next.Passages != nil
	return nil
}

// become changes e as a save made elsewhere does.
func become(e *editor.Editor, v filestate.Version) error {
	return sibling.Of(e).Rewrite(editor.Origin{Via: "disk"}, func(filestate.Version) (filestate.Version, error) {
		return v, nil
	})
}

// Resume gives the named agent, which must have no draft, one that was stored under
// author's name and never submitted, as before a restart. The draft gets a new ID,
// which ends it for any other process that still has it.
func (d *Document) Resume(agent, author string, proposal int) error {
	r := d.hold(agent, true)
	defer r.mu.Unlock()
	if r.proposal != 0 && r.catchUp(d.editor) != ErrDraftEnded {
		return fmt.Errorf("%w: there is a draft already; submit or discard it first", editor.ErrRefused)
	}
	r.number(0)
	var f proposalsFile
	err := d.update(d.id, proposalsKind, &f, func() error {
		f.upgrade(sibling.Of(d.editor).Current())
		p := f.get(proposal)
		switch {
		case p == nil || !p.Draft || p.Author != author:
			return fmt.Errorf("%w: a draft of yours with the number %d", ErrNotFound, proposal)
		case d.desk.holds(d.place, proposal):
			return fmt.Errorf("%w: another agent is at work on draft %d", editor.ErrRefused, proposal)
		}
		f.Last++
		f.Proposals = append(slices.DeleteFunc(f.Proposals, func(other *storedProposal) bool { return other == p }), p)
		p.ID = f.Last
		return r.rebase(d.editor, p.Changes)
	})
	if err != nil {
		r.end()
		return err
	}
	r.number(f.Last)
	return nil
}

// holds reports whether one of k's drafts is the given proposal.
func (k *Desk) holds(at place, proposal int) bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	return slices.ContainsFunc(k.drafts, func(r *Draft) bool { return r.place == at && r.proposal == proposal })
}

// number sets the ID of r, which is locked.
func (r *Draft) number(proposal int) {
	r.desk.mu.Lock()
	defer r.desk.mu.Unlock()
	r.proposal = proposal
}
