package folder

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/internal/parallel"
	"github.com/stet-engine/stet/internal/prefilter"
	"github.com/stet-engine/stet/internal/safefile"
)

// Candidates returns those of ids, which the folder has just listed, in which a search for q
// may find something. It goes by their bytes, which is far quicker than opening them. If the
// search is a recent one, it does not even read those that it ruled out, unless they have changed.
func (f *Folder) Candidates(ctx context.Context, ids []string, q doc.Query, in editor.In) ([]string, error) {
	filter := prefilter.New(q, in)
	known := f.searches.ruledOut(filter)
	passes, stamps := make([]bool, len(ids)), make([]safefile.Stamp, len(ids))
	err := parallel.Each(ctx, len(ids), func(i int) error {
		passes[i], stamps[i] = f.sift(ids[i], filter, known[ids[i]])
		return nil
	})
	if err != nil {
		return nil, err
	}

	listed, out := f.lastListing(), make(map[string]safefile.Stamp, len(ids))
	maps.Copy(out, known)
	maps.DeleteFunc(out, func(id string, _ safefile.Stamp) bool { return !listed[id] })
	var kept []string
	for i, id := range ids {
		if passes[i] {
			kept = append(kept, id)
		} else {
			out[id] = stamps[i]
		}
	}
	f.searches.remember(pastSearch{filter, out})
	return kept, nil
}

// sift reports whether the file called id passes filter, which it did not when it had the
// stamp ruledOut. now is the stamp for which the answer holds, if any.
func (f *Folder) sift(id string, filter *prefilter.Filter, ruledOut safefile.Stamp) (passes bool, now safefile.Stamp) {
	if data, ok := f.unsaved(id); ok {
		return filter.MayMatch(data), now
	}
	p, ok := f.parse(id)
	if !ok {
		return true, now // opening it tells of the error
	}
	now = p.file().Stamp() // first, so that a write during the reading outdates it
	if now != (safefile.Stamp{}) && now == ruledOut {
		return false, now
	}
	return f.passesOnDisk(p, filter.MayMatch), now
}

// maxSearches is how many searches a folder remembers. Each takes about 100 bytes a file.
const maxSearches = 8

// A pastSearch has the stamps of the files that a filter has ruled out. It never changes.
type pastSearch struct {
	filter   *prefilter.Filter
	ruledOut map[string]safefile.Stamp
}

// pastSearches are the latest ones, the oldest first.
type pastSearches struct {
	mu   sync.Mutex
	list []pastSearch
}

func (past *pastSearches) ruledOut(filter *prefilter.Filter) map[string]safefile.Stamp {
	past.mu.Lock()
	defer past.mu.Unlock()
	for _, s := range past.list {
		if s.filter.Equal(filter) {
			return s.ruledOut
		}
	}
	return nil
}

func (past *pastSearches) remember(s pastSearch) {
	past.mu.Lock()
	defer past.mu.Unlock()
	past.list = slices.DeleteFunc(past.list, func(old pastSearch) bool { return old.filter.Equal(s.filter) })
	past.list = append(past.list, s)
	if len(past.list) > maxSearches {
		past.list = slices.Delete(past.list, 0, 1)
	}
}
