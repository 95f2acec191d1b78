package tools

import (
	"bytes"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/internal/joint"
	"github.com/stet-engine/stet/internal/links"
	"github.com/stet-engine/stet/internal/parallel"
	"github.com/stet-engine/stet/internal/safefile"
	"github.com/stet-engine/stet/internal/sibling"
	"github.com/stet-engine/stet/mapping"
)

// A linkReport is what the result of a write says about links.
type linkReport struct {
	Broken      []links.Broken `json:"broken_links,omitempty"`
	BrokenCount int            `json:"broken_link_count,omitempty"`
	Updated     int            `json:"updated_links,omitempty"`
}

// withoutAddresses returns r for a tool whose result quotes no document.
func (r linkReport) withoutAddresses() linkReport {
	for i := range r.Broken {
		r.Broken[i].Address = ""
	}
	return r
}

func (c *Call) reportLinks(o links.Outcome) linkReport {
	r := linkReport{BrokenCount: len(o.Broken)}
	room := &budget{c.MaxChars() / 6}
	for i, b := range o.Broken {
		b.Address = doc.Abbreviate(b.Address, 120)
		if !room.take(b.ID+b.Address, 70) && i > 0 {
			break
		}
		r.Broken = append(r.Broken, b)
	}
	for _, m := range o.Mended {
		r.Updated += m.Count
	}
	return r
}

// compareLinks returns what changes do to the links in the files that the agent may read.
func (c *Call) compareLinks(changes []*links.Change, drafts map[string]*links.Page, mend bool) (links.Outcome, error) {
	c = c.forFile()
	c.ctx = c.Set.files.Passing(c.ctx)
	ids, err := c.Set.opts.Library.IDs(c.ctx)
	if err != nil {
		return links.Outcome{}, fromLibrary(err)
	}
	site := links.Open(links.Folder{
		Files:    c.Set.files,
		IDs:      ids,
		Readable: c.mayRead,
		Open: func(id string) (*editor.Editor, func(), error) {
			if !c.mayRead(id) {
				return nil, nil, editor.ErrRefused
			}
			return c.opener()(id)
		},
	})
	return site.With(drafts).Compare(c.ctx, changes, mend)
}

// following returns how e has moved the tokens of one revision by another.
func following(e *editor.Editor, from, to int) func(int) (int, bool) {
	return func(pos int) (int, bool) {
		r, alive := sibling.Of(e).Follow(mapping.Range{From: pos, To: pos + 1}, from, to)
		return r.From, alive
	}
}

// brokenBy returns the links that a write to the file that c names has broken. The write
// has happened, so a fault here is only noted.
func (c *Call) brokenBy(r editor.Result) linkReport {
	if c.Set.files == nil || c.added || r.Before == nil || !links.Matters(r.Before, r.After) {
		return linkReport{}
	}
	e, id := c.view(c.live, c.document), c.live.ID()
	before, after := sibling.Of(e).Files(r)
	change := &links.Change{Old: links.NewPage(id, e, r.Before, before), New: links.NewPage(id, e, r.After, after), Follow: sibling.Of(e).Following(r)}
	outcome, err := c.compareLinks([]*links.Change{change}, nil, false)
	c.note(err)
	return c.reportLinks(outcome)
}

// followLinks finds the links that the transaction breaks, and mends them if the call says so.
func (w *work) followLinks() (err error) {
	byPart := map[*joint.Part]*links.Change{}
	var changes []*links.Change
	parts := w.tx.Changed()
	matters := make([]bool, len(parts))
	err = parallel.Each(w.ctx, len(parts), func(i int) error {
		p := parts[i]
		isMoving := p.Created || len(w.sources) > 0
		matters[i] = !p.Removed && (isMoving || links.Matters(p.Before, p.Draft.Doc()))
		return nil
	})
	if err != nil {
		return err
	}
	for i, p := range parts {
		if !matters[i] {
			continue
		}
		change := &links.Change{New: links.NewPage(p.ID, p.Draft, p.Draft.Doc(), p.DraftBytes()),
			Follow: following(p.Draft, p.Revision, p.Draft.Revision())}
		if p.From != nil {
			change.Old = links.NewPage(p.From.ID, p.Draft, p.Before, p.Bytes)
		} else if !p.Created {
			change.Old = links.NewPage(p.ID, p.Draft, p.Before, p.Bytes)
		}
		byPart[p], changes = change, append(changes, change)
	}
	if changes == nil {
		return nil
	}
	for to, sources := range w.sources {
		for _, from := range sources {
			if byPart[to] != nil && byPart[from] != nil {
				byPart[to].Sources = append(byPart[to].Sources, byPart[from])
			}
		}
	}
	drafts := map[string]*links.Page{} // the other changed files, whose links are as they were
	for _, p := range parts {
		if !p.Removed && byPart[p] == nil {
			drafts[p.ID] = links.NewPage(p.ID, p.Draft, p.Draft.Doc(), p.DraftBytes())
		}
	}
	if w.links, err = w.compareLinks(changes, drafts, w.Args.Bool("update_links")); err != nil {
		return err
	}
	for _, m := range w.links.Mended {
		if err := w.mend(m); err != nil {
			return inFile(m.ID, err)
		}
	}
	return nil
}

func (w *work) mend(m links.Mended) error {
	p, err := w.tx.Edit(m.ID)
	if err != nil {
		return err
	}
	if !bytes.Equal(p.Draft.Bytes(), m.Old) {
		return safefile.ErrChanged
	}
	return w.rewrite(p, m.New)
}
