package folder

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/stet-engine/stet/internal/links"
	"github.com/stet-engine/stet/internal/parallel"
)

// site returns the folder as links see it, and its ids.
func (f *Folder) site(ctx context.Context) (*links.Site, []string, error) {
	ctx = files{f}.Passing(ctx)
	ids, err := f.IDs(ctx)
	return links.Open(links.Folder{Files: files{f}, IDs: ids, Open: f.opener(ctx), Readable: func(string) bool { return true }}), ids, err
}

// A BrokenLink has the ID of its file, its Line, its Address as written, and the Reason
// why it leads nowhere.
type BrokenLink = links.Broken

// Check returns the links to nowhere in the files for which include is true, or in all
// if it is nil. A link to another site, or out of the folder, is never among them. The
// error tells of files that it could not read.
func (f *Folder) Check(ctx context.Context, include func(id string) bool) ([]BrokenLink, error) {
	site, ids, err := f.site(ctx)
	if err != nil {
		return nil, err
	}
	broken, errs := make([][]BrokenLink, len(ids)), make([]error, len(ids))
	err = parallel.Each(ctx, len(ids), func(i int) error {
		if include != nil && !include(ids[i]) {
			return nil
		}
		if broken[i], errs[i] = site.Check(ids[i]); errors.Is(errs[i], fs.ErrNotExist) {
			errs[i] = nil
		}
		return nil
	})
	return slices.Concat(broken...), errors.Join(append(errs, err)...)
}

// BrokenBy returns the links in the folder that an edit of the file called id breaks,
// given the file before and after.
func (f *Folder) BrokenBy(ctx context.Context, id string, before, after []byte) ([]BrokenLink, error) {
	var pages [2]*links.Page
	for i, data := range [...][]byte{before, after} {
		e, err := files{f}.Blank(id, data)
		if err != nil {
			return nil, err
		}
		pages[i] = links.NewPage(id, e, e.Doc(), data)
	}
	site, _, err := f.site(ctx)
	if err != nil {
		return nil, err
	}
	change := &links.Change{Old: pages[0], New: pages[1], Follow: func(int) (int, bool) { return 0, false }}
	outcome, err := site.Compare(ctx, []*links.Change{change}, false)
	return outcome.Broken, err
}
