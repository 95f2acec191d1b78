package links

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/diff"
	"github.com/stet-engine/stet/internal/parallel"
)

// A Change is one document before and after an edit.
type Change struct {
	Old, New *Page // Old is nil for a new file, and has another ID if the file is moved
	// Follow returns where the token at a position of Old is in New, if it is still there.
	Follow func(pos int) (int, bool)
	// Sources are the changes of the files from which content was moved here.
	Sources []*Change
}

// Matters reports whether the step from one version of a document to another can break
// a link. It is much quicker than finding out.
func Matters(before, after *doc.Node) bool {
	for old, now := range diff.Changed(before, after) {
		if signature(old) != signature(now) {
			return true
		}
	}
	return false
}

// signature returns all of a block that links and anchors can come from.
func signature(block *doc.Node) string {
	var b []byte
	if block == nil {
		return ""
	}
	f := doc.NewFragment(block)
	f.Walk(0, f.Size(), func(n *doc.Node, _ int, _ *doc.Node, _ int) bool {
		if n.Role() == doc.Heading {
			b = append(b, n.Content().PlainText()...)
		}
		if n.Attrs().Len() > 0 {
			b = doc.AppendValue(b, n.Attrs())
		}
		for m := range n.Marks().All() {
			if m.Attrs().Len() > 0 {
				b = doc.AppendValue(b, m.Attrs())
			}
		}
		return true
	})
	return string(b)
}

// A place is an anchor in a file.
type place struct {
	id, fragment string
}

// An update compares a site before and after some changes.
type update struct {
	before, after *Site
	changes       map[string]*Change // by the new ID
	moves         map[string]string  // of files
	anchors       map[place]place    // by [Page.key], where those that changed are now; the zero place if gone
	names         map[string]bool    // folded, of all that has changed its address
}

// An Outcome is what changes do to a site's links.
type Outcome struct {
	Broken []Broken
	Mended []Mended
}

// A Mended is a document whose links were written anew.
type Mended struct {
	ID       string
	Old, New []byte
	Count    int
}

// Compare returns the links that changes break. With mend, it writes those anew whose
// target is still there. s may have the pages from before the changes or from after.
func (s *Site) Compare(ctx context.Context, changes []*Change, mend bool) (Outcome, error) {
	u := &update{changes: map[string]*Change{}, moves: map[string]string{}, anchors: map[place]place{}, names: map[string]bool{}}
	old, now := map[string]*Page{}, map[string]*Page{}
	for _, c := range changes {
		old[c.New.ID] = nil
		if c.Old != nil {
			old[c.Old.ID], now[c.Old.ID] = c.Old, nil
		}
		now[c.New.ID], u.changes[c.New.ID] = c.New, c
	}
	u.before, u.after = s.With(old), s.With(now)
	err := parallel.Each(ctx, len(changes), func(i int) error {
		if c := changes[i]; c.Old != nil {
			c.Old.anchors()
			c.New.anchors()
		}
		return nil
	})
	if err != nil {
		return Outcome{}, err
	}
	u.trace(changes)

	ids := u.after.ids
	outcomes := make([]Outcome, len(ids))
	err = parallel.Each(ctx, len(ids), func(i int) error {
		if !u.concerns(ids[i]) {
			return nil
		}
		if p, err := u.after.page(ids[i]); err == nil && p.ID == ids[i] {
			outcomes[i] = u.visit(p, mend)
		}
		return nil
	})
	var all Outcome
	for _, o := range outcomes {
		all.Broken, all.Mended = append(all.Broken, o.Broken...), append(all.Mended, o.Mended...)
	}
	return all, err
}

// concerns reports whether the document called id may have a link that the changes affect.
func (u *update) concerns(id string) bool {
	if u.changes[id] != nil || len(u.names) == 0 {
		return u.changes[id] != nil
	}
	return slices.ContainsFunc(scan(u.after.source(id), isMarkdown(id)), u.affects)
}

// affects reports whether l has the name of something that has changed its address.
func (u *update) affects(l link) bool {
	byFragment := l.fragment != "" && u.names[fold(l.fragment[strings.LastIndexByte(l.fragment, '#')+1:])]
	return byFragment || l.path != "" && (u.names[fold(l.path)] || u.names[fold(path.Base(route(l.path)))])
}

// trace works out where files and anchors have gone.
func (u *update) trace(changes []*Change) {
	unclaimed := map[*Change][]heading{} // new headings that continue none in their own file
	lost := map[*Change][]heading{}
	for _, c := range changes {
		if c.Old != nil {
			lost[c], unclaimed[c] = u.followHeadings(c)
			u.traceFile(c)
		}
	}
	for _, c := range changes {
		for _, source := range c.Sources {
			lost[source], unclaimed[c] = u.pairEqual(source.Old, lost[source], c.New, unclaimed[c])
			for id := range source.Old.anchors().ids {
				at := place{source.Old.ID, id}
				_, traced := u.anchors[at]
				if !traced && !source.New.anchors().ids[id] && c.New.anchors().ids[id] {
					u.anchors[at] = place{c.New.ID, id}
				}
			}
		}
	}
	for _, c := range changes {
		if c.Old != nil {
			u.pairByPlace(c, lost[c], unclaimed[c])
		}
	}
	for old, now := range u.anchors {
		if old == now {
			delete(u.anchors, old)
		} else {
			u.names[fold(old.fragment)] = true
		}
	}
}

func (u *update) traceFile(c *Change) {
	for id := range c.Old.anchors().ids {
		if !c.New.anchors().ids[id] {
			u.names[fold(id)] = true
		}
	}
	if c.Old.ID != c.New.ID {
		u.moves[c.Old.ID] = c.New.ID
		u.names[fold(path.Base(route(c.Old.ID)))] = true
		u.names[""] = u.names[""] || isIndex(c.Old.ID) // as in "../"
	}
	now := declaredRoutes(c.New.ID, c.New.src)
	for _, r := range declaredRoutes(c.Old.ID, c.Old.src) {
		if !slices.Contains(now, r) {
			u.names[fold(path.Base(route(r)))] = true
		}
	}
}

func (u *update) pair(from *Page, old heading, to *Page, now heading) {
	for i, id := range slices.Backward(old.ids) {
		next := now.ids[min(i, len(now.ids)-1)]
		if slices.Contains(now.ids, id) {
			next = id
		}
		if to.key(next) == from.key(id) {
			next = from.key(id) // so that it counts as unchanged
		}
		u.anchors[place{from.ID, from.key(id)}] = place{to.ID, next}
	}
}

// followHeadings pairs the headings of c that its steps have kept, and returns the others.
func (u *update) followHeadings(c *Change) (lost, unclaimed []heading) {
	unclaimed = slices.Clone(c.New.anchors().headings)
	for _, old := range c.Old.anchors().headings {
		pos, kept := c.Follow(old.pos)
		i, found := slices.BinarySearchFunc(unclaimed, pos, func(h heading, pos int) int { return h.pos - pos })
		if !kept || !found {
			lost = append(lost, old)
			continue
		}
		u.pair(c.Old, old, c.New, unclaimed[i])
		unclaimed = slices.Delete(unclaimed, i, i+1)
	}
	return u.pairEqual(c.Old, lost, c.New, unclaimed)
}

// pairEqual pairs headings that have the same text, and returns the others.
func (u *update) pairEqual(from *Page, old []heading, to *Page, now []heading) (lost, unclaimed []heading) {
	for _, h := range old {
		i := slices.IndexFunc(now, func(other heading) bool { return other.text == h.text })
		if i < 0 {
			lost = append(lost, h)
			continue
		}
		u.pair(from, h, to, now[i])
		now = slices.Delete(now, i, i+1)
	}
	return lost, now
}

// pairByPlace pairs headings that were replaced: as many new ones as old ones stand
// between the same neighbours. The other lost headings are gone.
func (u *update) pairByPlace(c *Change, lost, unclaimed []heading) {
	gaps := func(all, some []heading) map[int][]heading {
		byGap := map[int][]heading{}
		for n, h := range some {
			i := slices.IndexFunc(all, func(other heading) bool { return other.pos == h.pos })
			byGap[i-n] = append(byGap[i-n], h) // the number of paired headings before it
		}
		return byGap
	}
	now := gaps(c.New.anchors().headings, unclaimed)
	for gap, old := range gaps(c.Old.anchors().headings, lost) {
		for i, h := range old {
			if len(now[gap]) == len(old) {
				u.pair(c.Old, h, c.New, now[gap][i])
				continue
			}
			for _, id := range h.ids {
				u.anchors[place{c.Old.ID, c.Old.key(id)}] = place{}
			}
		}
	}
}

// A repair is a link, and what to write in place of its parts.
type repair struct {
	link
	newPath, newFragment string
}

// visit compares the links of p, a page of the site after the changes, with what they were.
func (u *update) visit(p *Page, mend bool) (o Outcome) {
	origin := u.origins(p)
	var repairs []repair
	for _, l := range p.candidates() {
		from := origin(l)
		if from != nil && from.ID == p.ID && !u.affects(l) {
			continue
		}
		fault, r := u.judge(from, p, l)
		if fault == "" && r == nil || !slices.Contains(p.links(), l) {
			continue
		}
		if mend && r != nil {
			repairs = append(repairs, *r)
		} else if fault != "" {
			o.Broken = append(o.Broken, p.broken(l, fault))
		}
	}
	if repairs != nil {
		o.Mended = []Mended{{p.ID, []byte(p.src), p.repaired(repairs), len(repairs)}}
	}
	return o
}

// origins returns a function that tells in which old page a link of p was written, or nil if it is new.
func (u *update) origins(p *Page) func(link) *Page {
	c := u.changes[p.ID]
	if c == nil {
		return func(link) *Page { return p }
	}
	var added []span
	if c.Sources != nil {
		added = addedLines(c.Old.src, p.src)
	}
	return func(l link) *Page {
		if slices.ContainsFunc(added, func(s span) bool { return s.from <= l.pathAt.from && l.pathAt.from < s.to }) {
			for _, source := range c.Sources {
				if source.Old.addresses()[l.address()] {
					return source.Old
				}
			}
		}
		if c.Old != nil && c.Old.addresses()[l.address()] {
			return c.Old
		}
		return nil
	}
}

// addedLines returns the parts of now whose lines old does not have.
func addedLines(old, now string) (added []span) {
	lines := strings.SplitAfter(now, "\n")
	offsets := make([]int, len(lines)+1)
	for i, line := range lines {
		offsets[i+1] = offsets[i] + len(line)
	}
	for _, h := range diff.Keys(strings.SplitAfter(old, "\n"), lines) {
		added = append(added, span{offsets[h.B0], offsets[h.B1]})
	}
	return added
}

const elsewhere = "it now leads elsewhere"

// judge says how the changes have broken l, which is in p and was written in from. If
// it can be mended, it also says how.
func (u *update) judge(from, p *Page, l link) (fault string, r *repair) {
	now := u.after.resolve(p, l)
	if from == nil {
		if l.syntax == labelRole {
			return "", nil
		}
		return now.fault(), nil
	}
	was := u.before.resolve(from, l)
	switch {
	case was.label:
		return now.fault(), nil
	case was.id == "":
		return rebased(from, p, l, was)
	}
	want := place{was.id, l.fragment}
	if id, moved := u.moves[was.id]; moved {
		want.id = id
	}
	if l.fragment != "" && !was.lacking && u.before.listed[was.id] {
		if target, err := u.before.page(was.id); err == nil {
			key := target.key(l.fragment)
			if next, changed := u.anchors[place{was.id, key}]; changed && next.fragment == key {
				want.id = next.id
			} else if changed {
				want = next
			}
		}
	}
	arrives := func(t target) bool { return t.id == want.id && (was.lacking || !t.lacking) }
	if arrives(now) && want.fragment == l.fragment {
		return "", nil
	}
	if fault = now.fault(); fault == "" {
		fault = elsewhere
	}
	if want.id == "" {
		return fault, nil
	}
	for _, spelling := range u.after.spellings(p, l, was, want.id) {
		next := l
		next.path, next.fragment = spelling, want.fragment
		if arrives(u.after.resolve(p, next)) {
			return fault, p.spell(l, next)
		}
	}
	return fault, nil
}
