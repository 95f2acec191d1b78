package tools

// This file has the edit tool as it is for a library of files.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/internal/joint"
	"github.com/stet-engine/stet/internal/parallel"
	"github.com/stet-engine/stet/internal/prefilter"
)

func editFiles(ctx context.Context, c *Call) (any, error) {
	var ops []doc.Attrs
	for _, item := range c.Args.Get("ops").([]any) {
		ops = append(ops, item.(doc.Attrs))
	}
	under := c.Args.String("under")
	switch {
	case (under == "") == (c.ID == ""):
		return nil, Errorf(InvalidArgument, "give id or under, one of the two")
	case under != "":
		if err := checkForMany(c.Args, ops); err != nil {
			return nil, err
		}
		return c.transact(func(w *work) error { return w.editUnder(under, ops) })
	case c.Args.Bool("update_links") || slices.ContainsFunc(ops, func(op doc.Attrs) bool { return c.destination(op) != "" }):
		return c.transact(func(w *work) error { return w.editFrom(ops) })
	}
	return edit(ctx, c)
}

// destination returns the id of the other file that op moves content to, or "".
func (c *Call) destination(op doc.Attrs) string {
	if id := c.Set.canonical(op.Object("to").String("id")); id != c.ID {
		return id
	}
	return ""
}

// checkForMany refuses what has a meaning in one file only.
func checkForMany(args doc.Attrs, ops []doc.Attrs) error {
	if args.Get("base_revision") != nil {
		return Errorf(InvalidArgument, "base_revision goes with id, not with under")
	}
	for i, op := range ops {
		to := op.Object("to")
		if cmp.Or(op.Get("handle"), op.Get("occurrence"), to.Get("handle"), to.Get("id")) != nil {
			return &editor.OpError{Index: i, Err: Errorf(InvalidArgument, "handle, occurrence and to.id go with id, not with under")}
		}
	}
	return nil
}

// editFrom runs ops in the file that the call names. A move may lead to another.
func (w *work) editFrom(ops []doc.Attrs) error {
	p, err := w.tx.Edit(w.id)
	if err != nil {
		return err
	}
	var base *int
	if w.Args.Get("base_revision") != nil {
		if n := w.Args.Int("base_revision"); n != p.Revision {
			return fmt.Errorf("%w: it is %d, not %d", editor.ErrStaleRevision, p.Revision, n)
		}
		base = new(0)
	}
	var all editor.Result
	for i, args := range ops {
		if base != nil {
			*base = p.Draft.Revision()
		}
		result, err := w.runOne(p, args, base)
		if failed, ok := errors.AsType[*editor.OpError](err); ok {
			err = failed.Err
		}
		if err != nil {
			return &editor.OpError{Index: i, Err: err}
		}
		for _, s := range result.Skipped {
			s.Op = i
			all.Skipped = append(all.Skipped, s)
		}
		all.Ops, all.Removed = append(all.Ops, result.Ops[0]), append(all.Removed, result.Removed...)
		all.Respelled = all.Respelled || result.Respelled
		w.counts = append(w.counts, result.Ops[0].Count)
	}
	w.results[p] = all
	return nil
}

func (w *work) runOne(p *joint.Part, args doc.Attrs, base *int) (editor.Result, error) {
	op, err := w.opIn(p, args)
	if err != nil {
		return editor.Result{}, err
	}
	to := p
	if id := w.destination(args); id != "" && op.Kind == editor.Move {
		if err := w.permit(id); err != nil {
			return editor.Result{}, err
		}
		if to, err = w.tx.Edit(id); err != nil {
			return editor.Result{}, err
		}
	}
	if to == p {
		return w.write(p, []editor.Op{op}, base)
	}
	if op.To == (editor.Target{}) { // the file alone is a place: its start or its end
		op.To.Scope = editor.ScopeDocument
	}
	w.sources[to] = append(w.sources[to], p)
	return editor.Result{Ops: []editor.OpResult{{Count: 1}}}, joint.Carry(p, to, op, w.origin)
}

// idsUnder returns the ids that a folder or a glob covers.
func (c *Call) idsUnder(under string) ([]string, error) {
	ids, err := c.Set.opts.Library.IDs(c.ctx)
	if err != nil {
		return nil, fromLibrary(err)
	}
	pattern := path.Clean(under)
	ids = slices.DeleteFunc(ids, func(id string) bool {
		for name := id; name != "."; name = path.Dir(name) {
			if matched, _ := doublestar.Match(pattern, name); matched || name == pattern {
				return false
			}
		}
		return pattern != "."
	})
	if len(ids) == 0 {
		return nil, Errorf(InvalidArgument, "under: no file is below %s, or matches it", quote(under))
	}
	return ids, nil
}

// A sweep runs ops in many files. An op is passed over in a file that lacks its text.
type sweep struct {
	*work
	ops     []doc.Attrs
	filters []*prefilter.Filter

	mu      sync.Mutex
	begun   map[*joint.Part]bool
	matched [][]string           // for each op, the files that have its text
	misses  []*editor.MatchError // for each op, what best explains that it matched nowhere
}

func (w *work) editUnder(under string, ops []doc.Attrs) error {
	ids, err := w.idsUnder(under)
	if err != nil {
		return err
	}
	for _, id := range ids {
		// To pass over such a file would not be all or none, and to look into it would tell what it holds.
		if !w.allows(w.tool, id) && !w.mayRead(id) {
			return Errorf(Refused, "the host does not permit %s in every file under %s; narrow it", w.tool.name, quote(under))
		}
	}
	w.counts = make([]int, len(ops))
	s := &sweep{work: w, ops: ops, begun: map[*joint.Part]bool{}, matched: make([][]string, len(ops)), misses: make([]*editor.MatchError, len(ops))}
	for _, op := range ops {
		t := target(op)
		q, _ := t.Query() // of a bad pattern, the op itself tells
		if t.Regex && q.Pattern == nil {
			q.Text = ""
		}
		s.filters = append(s.filters, prefilter.New(q, t.In))
	}
	if err := parallel.Each(w.ctx, len(ids), func(i int) error { return inFile(ids[i], s.file(ids[i])) }); err != nil {
		return err
	}
	for i, op := range ops {
		if err := s.verdict(i, op); err != nil {
			return &editor.OpError{Index: i, Err: err}
		}
	}
	return nil
}

// verdict fails unless an op has matched as it must in a single file: somewhere, and only once without all.
func (s *sweep) verdict(i int, op doc.Attrs) error {
	files := s.matched[i]
	slices.Sort(files)
	switch {
	case len(files) == 0:
		return cmp.Or(s.misses[i], &editor.MatchError{Err: editor.ErrNoMatch})
	case len(files) > 1 && op.String("text") != "" && !op.Bool("all"):
		return &editor.MatchError{Err: editor.ErrAmbiguous, Count: len(files), Contexts: files[:min(len(files), 10)]}
	}
	return nil
}

func (s *sweep) mayMatch(data []byte) bool {
	return slices.ContainsFunc(s.filters, func(f *prefilter.Filter) bool { return f.MayMatch(data) })
}

func (s *sweep) file(id string) error {
	if !s.Set.files.Passes(id, s.mayMatch) {
		return nil
	}
	p, err := s.tx.Edit(id)
	if err != nil || !s.begin(p) {
		return err
	}
	var ops []editor.Op
	var indexes []int // of ops, among all
	for i, args := range s.ops {
		op, err := s.opIn(p, args)
		if err != nil {
			return &editor.OpError{Index: i, Err: err}
		}
		ops, indexes = append(ops, op), append(indexes, i)
	}
	var result editor.Result
	var unreached []editor.Skip
	for len(ops) > 0 {
		result, err = s.write(p, ops, nil)
		failed, ok := errors.AsType[*editor.OpError](err)
		if !ok {
			break
		}
		i := indexes[failed.Index]
		miss := missOf(p, ops[failed.Index], failed.Err)
		if miss == nil {
			return &editor.OpError{Index: i, Err: failed.Err}
		}
		s.noteMiss(i, miss)
		for _, skipped := range miss.Skipped {
			skipped.Op = i
			unreached = append(unreached, skipped)
		}
		ops, indexes, err = slices.Delete(ops, failed.Index, failed.Index+1), slices.Delete(indexes, failed.Index, failed.Index+1), nil
	}
	if err == nil {
		s.record(p, result, indexes, unreached)
	}
	return err
}

// missOf returns err if it says that the file of p lacks the target of op, and not a move's destination.
func missOf(p *joint.Part, op editor.Op, err error) *editor.MatchError {
	miss, ok := errors.AsType[*editor.MatchError](err)
	if !ok || !errors.Is(err, editor.ErrNoMatch) {
		return nil
	}
	if op.Kind == editor.Move {
		q, _ := op.Target.Query() // the op has been checked
		for range p.Before.Search(q, 0) {
			return nil
		}
	}
	return miss
}

// begin reports whether p is new to s. A symbolic link gives a file two ids.
func (s *sweep) begin(p *joint.Part) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	begun := s.begun[p]
	s.begun[p] = true
	return !begun
}

func (s *sweep) noteMiss(op int, miss *editor.MatchError) {
	s.mu.Lock()
	defer s.mu.Unlock()
	best := s.misses[op]
	if best == nil || cmp.Or(len(miss.Skipped)-len(best.Skipped), strings.Compare(miss.Nearest, best.Nearest)) > 0 {
		s.misses[op] = miss
	}
}

// record notes the result of the ops with the given indexes in p.
func (s *sweep) record(p *joint.Part, result editor.Result, indexes []int, unreached []editor.Skip) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for n, i := range indexes {
		s.counts[i] += result.Ops[n].Count
		s.matched[i] = append(s.matched[i], p.ID)
	}
	for n, skipped := range result.Skipped {
		result.Skipped[n].Op = indexes[skipped.Op]
	}
	result.Skipped = append(result.Skipped, unreached...)
	if len(indexes) > 0 || len(unreached) > 0 {
		s.results[p] = result
	} else {
		delete(s.begun, p)
		s.tx.Drop(p)
	}
}
