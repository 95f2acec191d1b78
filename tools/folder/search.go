package folder

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/internal/ops"
	"github.com/stet-engine/stet/internal/parallel"
	"github.com/stet-engine/stet/internal/sibling"
	"github.com/stet-engine/stet/internal/tokens"
	"github.com/stet-engine/stet/tools"
)

// Bounds of one page of a search.
const (
	maxFiles    = 50
	maxContexts = 3                // for each file
	pageTime    = 15 * time.Second // well within a client's patience
)

// SearchTool returns the tool search_files. It asks the gate about each file,
// and says nothing of those that are not permitted.
func (f *Folder) SearchTool() tools.Definition {
	return tools.Definition{
		Name:        "search_files",
		Title:       "Search all files",
		Description: "Find which files hold some text, with counts, contexts and lines.",
		Annotations: tools.Annotations{ReadOnly: true, UntrustedContent: true},
		Input: tools.Object(
			tools.Text("text", "With no markup.").Needed(),
			tools.Flag("ignore_case", "Either case."),
			tools.Flag("regex", "RE2."),
			tools.In("As in edit."),
			tools.Text("under", "Only this folder."),
			tools.Cursor(),
		),
		Run: f.search,
	}
}

type searchPage struct {
	Files      []fileMatches `json:"files"`
	Unreadable []unreadable  `json:"unreadable"`
	Truncated  bool          `json:"truncated"`
	Cursor     string        `json:"cursor,omitempty"`
}

type fileMatches struct {
	ID        string           `json:"id"`
	Revision  int              `json:"revision"`
	Count     int              `json:"count"`
	Contexts  []string         `json:"contexts"`
	Lines     []int            `json:"lines"` // of the contexts
	Elsewhere editor.Elsewhere `json:"elsewhere,omitzero"`
}

type unreadable struct {
	ID      string `json:"id"`
	Message string `json:"message"`
}

// A cursor holds the id of the next file, so edits between pages lose no file.
func (f *Folder) search(ctx context.Context, c *tools.Call) (any, error) {
	q, in, err := c.Query()
	if err != nil {
		return nil, err
	}
	under := strings.TrimPrefix(strings.TrimSuffix(c.Args.String("under"), "/")+"/", "./")
	if under == "/" {
		under = ""
	}
	stamp := fmt.Sprintf("%x.", crc32.ChecksumIEEE(fmt.Append(nil, q, in, under)))
	var from []byte
	if cursor := c.Args.String("cursor"); cursor != "" {
		name, ok := strings.CutPrefix(cursor, stamp)
		var err error
		if from, err = base64.RawURLEncoding.DecodeString(name); err != nil || !ok {
			return nil, tools.Errorf(tools.InvalidArgument, "cursor is not from an earlier result of this same call")
		}
	}
	ctx = files{f}.Passing(ctx)
	ids, err := f.IDs(ctx)
	if err != nil {
		return nil, err
	}
	ids = slices.DeleteFunc(ids, func(id string) bool { return !strings.HasPrefix(id, under) })
	if len(ids) == 0 && under != "" {
		return nil, tools.Errorf(tools.InvalidArgument, "under: no id starts with %q", doc.Abbreviate(under, 80))
	}
	first, _ := slices.BinarySearch(ids, string(from))
	if ids, err = f.Candidates(ctx, ids[first:], q, in); err != nil {
		return nil, ops.Own(err)
	}

	page := searchPage{Files: []fileMatches{}, Unreadable: []unreadable{}}
	room, deadline := budget(c.MaxChars()), time.Now().Add(pageTime)
	search := func(i int) searched { return searchFile(ctx, c, ids[i], q, in, under) }
	err = parallel.InOrder(ctx, len(ids), search, func(i int, file searched) bool {
		isLate := i > 0 && time.Now().After(deadline)
		if isLate || !page.add(c, file, &room) {
			page.Truncated, page.Cursor = true, stamp+base64.RawURLEncoding.EncodeToString([]byte(ids[i]))
		}
		return !page.Truncated
	})
	if err != nil {
		return nil, ops.Own(err)
	}
	return page, nil
}

// searched is what there is to say of one file.
type searched struct {
	fileMatches
	err error
}

// searchFile searches the editor that c may open as id, as a part of the pass in ctx.
func searchFile(ctx context.Context, c *tools.Call, id string, q doc.Query, in editor.In, under string) searched {
	found := fileMatches{ID: id, Contexts: []string{}, Lines: []int{}}
	e, release, err := c.OpenContext(ctx, id)
	if err != nil {
		return searched{found, err}
	}
	defer release()
	if e.ID() != id && strings.HasPrefix(e.ID(), under) {
		return searched{found, nil} // a link to a file that is searched under its own id
	}
	survey := sibling.Of(e).Survey(q, in, maxContexts)
	found.Revision, found.Count, found.Elsewhere = survey.Revision, survey.Count, survey.Elsewhere
	for _, m := range survey.Matches {
		found.Contexts = append(found.Contexts, doc.Abbreviate(m.Context, 200))
		found.Lines = append(found.Lines, m.Line)
	}
	return searched{found, nil}
}

// add adds file to page, and reports false if that is full.
func (page *searchPage) add(c *tools.Call, file searched, room *budget) bool {
	found, err := file.fileMatches, file.err
	entries := len(page.Files) + len(page.Unreadable)
	fits := func(entry any) bool { return room.take(entry) && entries < maxFiles || entries == 0 }
	_, withheld := errors.AsType[*tools.Error](err)
	switch {
	case withheld || errors.Is(err, fs.ErrNotExist):
	case err != nil:
		entry := unreadable{found.ID, doc.Abbreviate(c.Explain(err), 300)}
		if !fits(entry) {
			return false
		}
		page.Unreadable = append(page.Unreadable, entry)
	case found.Count > 0, found.Elsewhere != editor.Elsewhere{}:
		if !fits(found) {
			return false
		}
		page.Files = append(page.Files, found)
	}
	return true
}

// A budget is the characters that a result's content may still take.
type budget int

// take spends what entry takes in a JSON array, and reports whether that fitted.
func (b *budget) take(entry any) bool {
	data, _ := json.Marshal(entry)
	*b -= budget(tokens.Weight(string(data)) + 1)
	return *b >= 0
}
