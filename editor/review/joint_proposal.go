package review

// A proposal for several files is decided as a whole. It is stored with each file's
// content before and after, so it lies with the run logs, where git cannot add it.

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/internal/diff"
	"github.com/stet-engine/stet/internal/filestate"
	"github.com/stet-engine/stet/internal/joint"
	"github.com/stet-engine/stet/internal/parallel"
	"github.com/stet-engine/stet/internal/sibling"
	"github.com/stet-engine/stet/limit"
)

const jointKind = "folder-proposals"

// A FolderProposal is a change to several files, or one that makes or moves a file. It
// waits for the owner, who accepts or rejects all of it.
type FolderProposal struct {
	ID      int       `json:"id"` // from 1, within its store
	Author  string    `json:"author"`
	Summary string    `json:"summary"` // plain text, and untrusted
	Time    time.Time `json:"time"`
	Files   []string  `json:"files"`
	Diff    Diff      `json:"diff"` // as it was proposed

	at     place // of a document in its store
	near   string
	stored *storedJoint
}

type jointFile struct {
	header
	Last      int            `json:"last"`
	Proposals []*storedJoint `json:"proposals"`
}

func (f *jointFile) valid() bool { return !slices.Contains(f.Proposals, nil) }

type storedJoint struct {
	ID      int          `json:"id"`
	Author  string       `json:"author"`
	Summary string       `json:"summary,omitempty"`
	Time    time.Time    `json:"time"`
	Files   []storedPart `json:"files"`
	Seal    []byte       `json:"seal,omitempty"` // of Files
}

// A storedPart names files as their store does.
type storedPart struct {
	Document string   `json:"document"`
	From     string   `json:"from,omitempty"`
	Created  bool     `json:"created,omitempty"`
	Base     []byte   `json:"base"` // in gzip
	Edits    []splice `json:"edits"`
}

func (p *storedJoint) digest() []byte {
	data, _ := json.Marshal(p.Files)
	sum := sha256.Sum256(append([]byte("proposal "), data...))
	return sum[:]
}

func (p storedPart) versions() (before, after []byte, err error) {
	before, err = gunzip(p.Base, maxFile)
	if err == nil {
		after, err = spliced(slices.Clone(before), p.Edits)
	}
	return append([]byte{}, before...), append([]byte{}, after...), err
}

// HasFolderProposals reports whether a [FolderProposal] may wait in s.
func (s *Store) HasFolderProposals() bool { return place{store: *s}.has(fileName("", jointKind)) }

// translate returns the name of a file in one naming, given its name in another, and
// one file's name in both.
func translate(name, from, to string) string {
	return path.Join(path.Dir(to), joint.Rel(path.Dir(from), name))
}

// Propose stores what tx would change, and returns the proposal's ID.
func (in internals) Propose(ctx context.Context, tx *joint.Tx, author string) (int, error) {
	parts := slices.DeleteFunc(tx.Changed(), func(p *joint.Part) bool { return p.Removed })
	near := parts[0].ID
	at := in.k.placeOf(near)
	proposal := &storedJoint{Author: author, Time: now(), Files: make([]storedPart, len(parts))}
	err := parallel.Each(ctx, len(parts), func(i int) error {
		p := parts[i]
		proposal.Files[i] = storedPart{Document: translate(p.ID, near, at.id), Created: p.Created && p.From == nil,
			Base: gzipped(p.Bytes), Edits: splices(p.Bytes, p.DraftBytes())}
		if p.From != nil {
			proposal.Files[i].From = translate(p.From.ID, near, at.id)
		}
		return nil
	})
	if err != nil {
		return 0, refusal(err)
	}
	proposal.Seal = at.store.files.seal(proposal.digest(), true)
	var f jointFile
	err = at.store.updateContext(ctx, "", jointKind, &f, func() error {
		f.Last++
		proposal.ID, f.Proposals = f.Last, append(f.Proposals, proposal)
		return limit.Check("waiting proposals", len(f.Proposals), MaxProposals)
	})
	if err != nil {
		return 0, refusal(err)
	}
	return proposal.ID, nil
}

// Proposals returns those that are in the stores of the documents called ids, which need not exist.
func (in internals) Proposals(ids ...string) (all []FolderProposal, err error) {
	seen := map[Store]bool{}
	for _, near := range ids {
		at := in.k.placeOf(near)
		if seen[at.store] {
			continue
		}
		seen[at.store] = true
		var f jointFile
		if err := at.store.load("", jointKind, &f); err != nil {
			return nil, err
		}
		for _, stored := range f.Proposals {
			p := FolderProposal{ID: stored.ID, Author: stored.Author, Summary: stored.Summary, Time: stored.Time, at: at, near: near, stored: stored}
			if err := p.present(); err != nil {
				return nil, at.store.damaged(fileName("", jointKind), err)
			}
			all = append(all, p)
		}
	}
	return all, nil
}

// id returns the id of a file that p's store calls name.
func (p *FolderProposal) id(name string) string { return translate(path.Clean(name), p.at.id, p.near) }

func (p *FolderProposal) present() error {
	for _, part := range p.stored.Files {
		before, after, err := part.versions()
		if err != nil {
			return err
		}
		id, from := p.id(part.Document), ""
		if part.From != "" {
			from = p.id(part.From)
			p.Files = append(p.Files, from)
		}
		p.Files = append(p.Files, id)
		p.Diff = append(p.Diff, showFile(id, from, part.Created, before, after)...)
	}
	return nil
}

// showFile returns the lines that change in a file. from is where it was, if it moves.
func showFile(id, from string, created bool, before, after []byte) Diff {
	if created {
		return Diff{{Where: id + ", a new file", New: strings.TrimSuffix(string(after), "\n")}}
	}
	var hunks Diff
	if from != "" {
		hunks = Diff{{Where: "a file is moved", Old: from, New: id}}
	}
	lines := func(data []byte) []string {
		return strings.Split(strings.ReplaceAll(string(data), "\r\n", "\n"), "\n")
	}
	a, b := lines(before), lines(after)
	for _, h := range diff.Keys(a, b) {
		hunks = append(hunks, Hunk{Where: fmt.Sprintf("%s, line %d", id, h.A0+1),
			Old: strings.Join(a[h.A0:h.A1], "\n"), New: strings.Join(b[h.B0:h.B1], "\n")})
	}
	if hunks == nil {
		return Diff{{Where: id + ", only in its line ends"}}
	}
	return hunks
}

// Decide calls apply, if it is not nil, and then removes p. No one else can decide on p meanwhile.
func (internals) Decide(ctx context.Context, p FolderProposal, apply func() error) error {
	return p.update(ctx, func(f *jointFile, i int) error {
		f.Proposals = slices.Delete(f.Proposals, i, i+1)
		if apply == nil {
			return nil
		}
		return apply()
	})
}

// Summarize says what p is for.
func (internals) Summarize(ctx context.Context, p FolderProposal, summary string) error {
	if err := checkLength(summary); err != nil {
		return err
	}
	return p.update(ctx, func(f *jointFile, i int) error {
		f.Proposals[i].Summary = summary
		return nil
	})
}

func (p FolderProposal) update(ctx context.Context, change func(f *jointFile, i int) error) error {
	gone := fmt.Errorf("%w: proposal %d has been decided or rewritten", ErrNotFound, p.ID)
	if p.stored == nil {
		return gone
	}
	var f jointFile
	return p.at.store.updateContext(ctx, "", jointKind, &f, func() error {
		i := slices.IndexFunc(f.Proposals, func(s *storedJoint) bool { return s.ID == p.ID })
		if i < 0 || !bytes.Equal(f.Proposals[i].digest(), p.stored.digest()) {
			return gone
		}
		return change(&f, i)
	})
}

// Apply makes the changes of p in the drafts of tx, merged with what was edited since.
// It returns the origin to commit them with.
func (in internals) Apply(ctx context.Context, tx *joint.Tx, p FolderProposal) (editor.Origin, error) {
	origin := editor.Origin{Agent: cmp.Or(p.Author, "agent"), Via: fmt.Sprint("proposal F", p.ID)}
	own := (&Document{place: p.at}).sealed(p.stored.digest(), p.stored.Seal)
	parts := p.stored.Files
	reasons := make([][]string, len(parts))
	err := parallel.Each(ctx, len(parts), func(i int) error {
		err := in.applyPart(tx, p, parts[i], origin, own)
		id := p.id(parts[i].Document)
		if conflict, ok := errors.AsType[*ConflictError](err); ok {
			for _, reason := range conflict.Reasons {
				reasons[i] = append(reasons[i], id+": "+strings.Replace(reason, "since the run", "since it was proposed", 1))
			}
		} else if errors.Is(err, fs.ErrNotExist) {
			reasons[i] = []string{id + ": the file is not in this folder"}
		} else if err != nil {
			return fmt.Errorf("%s: %w", id, err)
		}
		return nil
	})
	if all := slices.Concat(reasons...); err == nil && len(all) > 0 {
		err = &ConflictError{all}
	}
	return origin, err
}

func (in internals) applyPart(tx *joint.Tx, p FolderProposal, stored storedPart, origin editor.Origin, own bool) error {
	var part *joint.Part
	var err error
	if id := p.id(stored.Document); stored.Created {
		part, err = tx.Create(id, origin.Agent)
	} else {
		part, err = tx.Edit(p.id(cmp.Or(stored.From, stored.Document)))
		if err == nil && stored.From != "" {
			part, err = tx.Move(part, id, origin.Agent)
		}
	}
	if err != nil {
		return err
	}
	before, after, err := stored.versions()
	if err != nil {
		return err
	}
	d := &Document{desk: in.k, editor: part.Draft}
	proposed, err := d.decodeRun(before, after, true)
	if err != nil {
		return err
	}
	return sibling.Of(part.Draft).Rewrite(origin, func(current filestate.Version) (filestate.Version, error) {
		next, err := d.merge(proposed.before, proposed.after, current)
		if err != nil || own {
			return next, err
		}
		if why := vetVersion(current, next, part.Draft.Policy()); why != nil {
			return next, &ConflictError{[]string{why.Error()}}
		}
		return next, nil
	})
}
