package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/internal/filestate"
	"github.com/stet-engine/stet/internal/safefile"
	"github.com/stet-engine/stet/internal/sibling"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/sanitize"
)

// maxDrafts bounds the drafts whose editors a desk keeps. An older one is built again
// from the store when it is next used, and has then lost only its handles.
const maxDrafts = 64

var (
	// ErrNoDraft reports that an agent has staged nothing. It matches [editor.ErrRefused].
	ErrNoDraft = fmt.Errorf("%w: nothing is staged", editor.ErrRefused)
	// ErrDraftEnded reports a draft that was submitted, discarded, or decided on by
	// the owner. It matches [editor.ErrRefused].
	ErrDraftEnded = fmt.Errorf("%w: the draft has ended, and this was not staged; read the document again and start a new one", editor.ErrRefused)
)

// A Draft is one agent's own copy of a document, in which it builds a proposal.
// It follows the document: the owner's later edits show in it. A change whose text
// the owner has edited leaves the copy, and stays in the proposal as a conflict.
//
// Each write is stored at once, so the owner can still review a draft that its
// agent never submits.
type Draft struct {
	desk *Desk
	place
	agent string

	mu       sync.Mutex
	base     filestate.Version
	written  bool // it has Markdown that went in as it was written
	editor   *editor.Editor
	proposal int // its ID in the store, or 0; set under desk.mu too
	staged   int
	aside    []storedChange // those of the staged changes that are conflicts
	ended    bool
}

// Draft returns the named agent's draft, up to date with the document. It is nil
// if the agent has none, or the owner has decided on it.
func (d *Document) Draft(agent string) *Draft {
	r := d.hold(agent, false)
	if r == nil {
		return nil
	}
	defer r.mu.Unlock()
	if errors.Is(r.catchUp(d.editor), ErrDraftEnded) { // its next write says so, as it does of any other error
		return nil
	}
	return r
}

func (k *Desk) draft(at place, agent string) *Draft {
	i := slices.IndexFunc(k.drafts, func(draft *Draft) bool { return draft.place == at && draft.agent == agent })
	if i < 0 {
		return nil
	}
	draft := k.drafts[i]
	k.drafts = append(slices.Delete(k.drafts, i, i+1), draft)
	return draft
}

// Unsubmitted returns, sorted, the stored ids of the documents that agents have
// drafts of, for a host to tell the owner when it stops.
func (k *Desk) Unsubmitted() []string {
	k.mu.Lock()
	defer k.mu.Unlock()
	var ids []string
	for _, draft := range k.drafts {
		ids = append(ids, draft.id)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

func (k *Desk) dropDrafts(which func(*Draft) bool) { k.drafts = slices.DeleteFunc(k.drafts, which) }

// Editor returns the draft as its agent reads it. Writes should go
// through [Document.Stage].
func (r *Draft) Editor() *editor.Editor {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.editor
}

// Staged returns the draft's ID as a proposal, how many changes it has, and how
// many of those are conflicts.
func (r *Draft) Staged() (proposal, changes, conflicts int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.proposal, r.staged, len(r.aside)
}

// end takes r, which is locked, off its desk.
func (r *Draft) end() {
	r.ended = true
	r.desk.mu.Lock()
	defer r.desk.mu.Unlock()
	r.desk.dropDrafts(func(other *Draft) bool { return other == r })
}

// hold returns the agent's draft, locked. With none, it starts one if told to.
func (d *Document) hold(agent string, start bool) *Draft {
	for k := d.desk; ; {
		k.mu.Lock()
		r := k.draft(d.place, agent)
		if r == nil && start {
			r = &Draft{desk: k, place: d.place, agent: agent}
			k.drafts = append(k.drafts, r)
		}
		k.shelveDrafts()
		k.mu.Unlock()
		if r == nil {
			return nil
		}
		r.mu.Lock()
		if r.ended {
			r.mu.Unlock()
			continue
		}
		if r.editor == nil {
			r.editor = sibling.Of(d.editor.As(agent)).Fork()
			if r.proposal == 0 { // otherwise catchUp has work to do
				r.base, r.written = sibling.Of(r.editor).Current(), false
			}
		}
		return r
	}
}

// shelveDrafts puts drafts with no editor in the place of those used longest ago.
func (k *Desk) shelveDrafts() {
	for i, r := range k.drafts[:max(len(k.drafts)-maxDrafts, 0)] {
		if !r.mu.TryLock() { // it is in use
			continue
		}
		if r.editor != nil {
			r.ended = true
			k.drafts[i] = &Draft{desk: k, place: r.place, agent: r.agent, proposal: r.proposal}
		}
		r.mu.Unlock()
	}
}

// Stage is like [editor.Editor.Write], but writes to the named agent's draft,
// which the first write starts. Handles that the agent got from the document
// before that work in it. author is the name that the owner sees.
func (d *Document) Stage(agent, author string, req editor.Request) (result editor.Result, err error) {
	err = safefile.Retry(cmp.Or(req.Context, context.Background()), func() error {
		result, err = d.tryStage(agent, author, req)
		if errors.Is(err, errStoreLocked) {
			return refusal(safefile.ErrLocked)
		}
		return err
	})
	return result, err
}

// errStoreLocked stands in for ErrBusy within a draft's write. The editor would wait
// on that with the draft locked, and so hold up its reads.
var errStoreLocked = errors.New("the store is locked")

func (d *Document) tryStage(agent, author string, req editor.Request) (editor.Result, error) {
	r := d.hold(agent, true)
	defer r.mu.Unlock()
	defer func() {
		if r.proposal == 0 {
			r.end()
		}
	}()
	if _, open := d.editor.Source(); open {
		return editor.Result{}, editor.ErrSourceView
	}
	if err := r.catchUp(d.editor); err != nil {
		if errors.Is(err, ErrDraftEnded) {
			r.number(0)
		}
		return editor.Result{}, err
	}
	r.editor.SetReadOnly(d.editor.ReadOnly())
	if !req.DryRun {
		check, policy := req.Check, d.editor.Policy()
		req.Check = func(result editor.Result) error {
			if check != nil {
				if err := check(result); err != nil {
					return err
				}
			}
			if req.Context != nil && req.Context.Err() != nil {
				return canceled(req.Context)
			}
			err := r.save(result, author, policy)
			if errors.Is(err, editor.ErrBusy) {
				return errStoreLocked
			}
			return err
		}
	}
	return r.editor.Write(req)
}

// save stores the changes that lead to the result of a write.
func (r *Draft) save(write editor.Result, author string, policy sanitize.Policy) error {
	_, next, written := sibling.Of(r.editor).Versions(write)
	r.written = r.written || written
	edits := compareVersions(r.base, next, r.written, policy)
	total := len(edits)
	for _, c := range r.aside {
		total += len(c.Edits)
	}
	if err := limit.Check("edits in a proposal", total, MaxEdits); err != nil {
		return refusal(err)
	}
	if len(edits) == 0 && r.proposal == 0 {
		return nil
	}
	base := newResolver(r.base, policy)
	var changes []storedChange
	for i, edits := range group(r.base.Doc, edits) {
		c := storedChange{Number: i + 1}
		for _, e := range widenInsertions(edits) {
			c.Edits = append(c.Edits, base.describe(e))
		}
		if _, conflict := base.resolve(c.Edits); conflict != nil {
			return fmt.Errorf("%w: this cannot be proposed: %s", editor.ErrRefused, conflict)
		}
		changes = append(changes, c)
	}
	for _, c := range r.aside {
		changes = append(changes, storedChange{len(changes) + 1, c.Edits})
	}
	p, err := r.update(r.store.tryUpdate, r.base, func(p *storedProposal) { p.Author, p.Time, p.Changes = author, now(), changes })
	if err != nil {
		return err
	}
	r.staged = len(changes)
	if len(changes) == 0 {
		p.ID = 0
	}
	r.number(p.ID)
	return nil
}

// update changes the stored form of r, and returns it. base is the owner's document.
func (r *Draft) update(how updater, base filestate.Version, change func(*storedProposal)) (p *storedProposal, err error) {
	var f proposalsFile
	err = how(r.id, proposalsKind, &f, func() error {
		p = f.get(r.proposal)
		if r.proposal == 0 {
			f.Last++
			p = &storedProposal{ID: f.Last, Draft: true}
			f.Proposals = append(f.Proposals, p)
		}
		if p == nil || !p.Draft {
			r.number(0)
			return ErrDraftEnded
		}
		f.upgrade(base)
		change(p)
		f.tidy()
		return limit.Check("waiting proposals", len(f.Proposals), MaxProposals)
	})
	return p, err
}

// Submit hands the named agent's draft to the owner, and ends it. summary, which
// may be empty, says what it is for.
func (d *Document) Submit(agent, summary string) (Proposal, error) {
	if err := checkLength(summary); err != nil {
		return Proposal{}, err
	}
	p, err := d.finish(agent, func(p *storedProposal) { p.Draft, p.Summary, p.Time = false, summary, now() })
	if err != nil {
		return Proposal{}, err
	}
	return d.present(p)[0], nil
}

// Discard drops the named agent's draft.
func (d *Document) Discard(agent string) error {
	_, err := d.finish(agent, func(p *storedProposal) { p.Changes = nil })
	return err
}

func (d *Document) finish(agent string, change func(*storedProposal)) (*storedProposal, error) {
	r := d.hold(agent, false)
	if r == nil {
		return nil, ErrNoDraft
	}
	defer r.mu.Unlock()
	if r.proposal == 0 { // its first write has yet to run
		return nil, ErrNoDraft
	}
	p, err := r.update(d.update, sibling.Of(d.editor).Current(), change)
	if err == nil || r.proposal == 0 {
		r.end()
	}
	return p, err
}
