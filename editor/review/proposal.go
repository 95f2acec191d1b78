package review

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/stet-engine/stet/internal/sibling"
)

const proposalsKind = "proposals"

// Bounds of what a document's proposals can hold.
const (
	MaxProposals = 100  // that wait on one document, drafts included
	MaxEdits     = 5000 // changed places in one proposal
)

// A Proposal is changes that wait for the owner. It ends when each of them is
// accepted or rejected.
type Proposal struct {
	ID      int       `json:"id"` // from 1, within the document
	Author  string    `json:"author"`
	Summary string    `json:"summary"` // plain text, and untrusted
	Time    time.Time `json:"time"`
	// Draft says that its author has not submitted it, and may still be at work.
	Draft   bool     `json:"draft"`
	Changes []Change `json:"changes"` // those not yet decided
}

// A Change is a part of a proposal that can be accepted alone: the edits in one
// paragraph, say, or a move.
type Change struct {
	Number int  `json:"number"` // from 1; it stays as others are decided
	Diff   Diff `json:"diff"`   // what accepting it would do now
	// Conflict says why it cannot be accepted, or is empty. Diff then shows it as
	// it was proposed.
	Conflict string `json:"conflict,omitempty"`

	proposal int
	content  [sha256.Size]byte
}

type proposalsFile struct {
	header
	Last      int               `json:"last"` // the highest ID so far
	Proposals []*storedProposal `json:"proposals"`
}

type storedProposal struct {
	ID      int            `json:"id"`
	Author  string         `json:"author"`
	Summary string         `json:"summary,omitempty"`
	Time    time.Time      `json:"time"`
	Draft   bool           `json:"draft,omitempty"`
	Changes []storedChange `json:"changes"`
}

type storedChange struct {
	Number int          `json:"number"`
	Edits  []storedEdit `json:"edits"`
}

// content identifies what c does, wherever it is anchored.
func (c storedChange) content() [sha256.Size]byte {
	var parts []any
	for _, e := range c.Edits {
		parts = append(parts, e.Old, e.New, e.Source, e.Patch)
	}
	data, _ := json.Marshal(parts)
	return sha256.Sum256(data)
}

func (f *proposalsFile) valid() bool {
	id := 0
	for _, p := range f.Proposals {
		if p == nil || p.ID <= id || len(p.Changes) == 0 {
			return false
		}
		number, edits := 0, 0
		for _, c := range p.Changes {
			edits += len(c.Edits)
			if c.Number <= number || len(c.Edits) == 0 || edits > MaxEdits {
				return false
			}
			number = c.Number
		}
		id = p.ID
	}
	return f.Proposals != nil && id <= f.Last && len(f.Proposals) <= MaxProposals
}

func (f *proposalsFile) get(id int) *storedProposal {
	if i := slices.IndexFunc(f.Proposals, func(p *storedProposal) bool { return p.ID == id }); i >= 0 {
		return f.Proposals[i]
	}
	return nil
}

// tidy removes the proposals that have no change left.
func (f *proposalsFile) tidy() {
	f.Proposals = slices.DeleteFunc(f.Proposals, func(p *storedProposal) bool { return len(p.Changes) == 0 })
}

// take removes changes from their proposals, and returns them as stored. It fails
// unless each is still what was shown.
func (f *proposalsFile) take(changes []Change) ([]storedChange, []*storedProposal, error) {
	var taken []storedChange
	var from []*storedProposal
	for _, c := range changes {
		p := cmp.Or(f.get(c.proposal), &storedProposal{})
		i := slices.IndexFunc(p.Changes, func(s storedChange) bool { return s.Number == c.Number })
		if i < 0 || p.Changes[i].content() != c.content {
			return nil, nil, fmt.Errorf("%w: change %d of proposal %d has been decided, withdrawn or rewritten", ErrNotFound, c.Number, c.proposal)
		}
		taken, from = append(taken, p.Changes[i]), append(from, p)
		p.Changes, p.Draft = slices.Delete(p.Changes, i, i+1), false
	}
	f.tidy()
	return taken, from, nil
}

// Proposals returns what waits for the owner, the oldest first, with the drafts
// that were not submitted. Each change is shown against the document as it is now.
func (d *Document) Proposals() ([]Proposal, error) {
	var f proposalsFile
	if err := d.store.load(d.id, proposalsKind, &f); err != nil {
		return nil, err
	}
	f.upgrade(sibling.Of(d.editor).Current())
	return d.present(f.Proposals...), nil
}

func (d *Document) present(stored ...*storedProposal) []Proposal {
	if len(stored) == 0 {
		return nil
	}
	current := newResolver(sibling.Of(d.editor).Current(), d.editor.Policy())
	view := newViewer(current.Doc())
	var out []Proposal
	for _, s := range stored {
		p := Proposal{s.ID, s.Author, s.Summary, s.Time, s.Draft, nil}
		for _, c := range s.Changes {
			change := Change{Number: c.Number, proposal: s.ID, content: c.content()}
			if edits, err := current.resolve(c.Edits); err == nil {
				change.Diff = view.show(edits)
			} else {
				change.Diff, change.Conflict = current.asProposed(c.Edits), err.Error()
			}
			p.Changes = append(p.Changes, change)
		}
		out = append(out, p)
	}
	return out
}

// Reject drops changes from [Document.Proposals], all or none.
func (d *Document) Reject(changes ...Change) error {
	if len(changes) == 0 {
		return nil
	}
	var f proposalsFile
	return d.store.update(d.id, proposalsKind, &f, func() error {
		f.upgrade(sibling.Of(d.editor).Current())
		_, _, err := f.take(changes)
		return err
	})
}
