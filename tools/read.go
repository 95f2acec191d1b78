package tools

import (
	"cmp"
	"context"
	"slices"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/editor"
)

// What an entry of a list takes in JSON, at most, besides its text.
const (
	editorOverhead = 22
	matchOverhead  = 64
	blockOverhead  = 75
)

type editorList struct {
	Editors []editorInfo `json:"editors"`
	paged
}

func listEditors(_ context.Context, c *Call) (any, error) {
	all, err := c.list()
	if err != nil {
		return nil, err
	}
	at, err := c.cursor()
	if err != nil {
		return nil, err
	}
	if at != nil {
		i := slices.IndexFunc(all, func(e editorInfo) bool { return e.ID == at.name })
		if i < 0 { // it has gone, and those after it have moved up
			i = min(at.Pos, len(all))
		}
		return c.editorPage(all, i, &budget{c.MaxChars()}), nil
	}
	return c.editorPage(all, 0, &budget{c.MaxChars()}), nil
}

func (c *Call) editorPage(all []editorInfo, start int, b *budget) editorList {
	for i, e := range all[start:] {
		if fits := b.take(e.ID+*cmp.Or(e.Label, new("")), editorOverhead); i == maxEditors || i > 0 && !fits {
			return editorList{all[start : start+i], c.next(cursor{editor.Cursor{Pos: start + i}, e.ID})}
		}
	}
	return editorList{Editors: all[start:]}
}

func getCapabilities(_ context.Context, c *Call) (any, error) {
	type command struct {
		ID         string `json:"id"`
		Label      string `json:"label"`
		Runs       bool   `json:"runs"`
		TakesValue bool   `json:"takes_value"`
	}
	result := struct {
		Revision int       `json:"revision"`
		Dialect  string    `json:"dialect,omitempty"`
		Nodes    []string  `json:"nodes"`
		Marks    []string  `json:"marks"`
		Commands []command `json:"commands"`
	}{c.Editor.Revision(), c.Editor.Dialect(), sortedNames(c.Editor.Schema().Nodes()), sortedNames(c.Editor.Schema().Marks()), []command{}}
	for _, cmd := range c.Editor.Commands() {
		result.Commands = append(result.Commands, command{cmd.ID, cmd.Label, cmd.Run != nil, cmd.TakesValue})
	}
	return result, nil
}

func sortedNames[T interface{ Name() string }](types []T) []string {
	names := make([]string, len(types))
	for i, t := range types {
		names[i] = t.Name()
	}
	slices.Sort(names)
	return names
}

func (c *Call) handle() editor.Handle { return editor.Handle(c.Args.String("handle")) }

func (c *Call) scope() editor.Scope { return editor.Scope(c.Args.String("scope")) }

func getDocument(_ context.Context, c *Call) (any, error) {
	format := cmp.Or(editor.Format(c.Args.String("format")), editor.HTML)
	text, revision, err := c.Editor.Read(c.handle(), c.scope(), format)
	if err != nil {
		return nil, err
	}
	text, end, err := c.part(text, revision, format == editor.HTML)
	return joinObjects(map[string]int{"revision": revision}, map[editor.Format]string{format: text}, end), err
}

type block struct {
	Handle editor.Handle `json:"handle"`
	Type   string        `json:"type"`
	Level  int           `json:"level,omitempty"`
	Text   string        `json:"text"`
}

func blocks(outline editor.Outline) []block {
	list := make([]block, len(outline.Blocks))
	for i, b := range outline.Blocks {
		list[i] = block{b.Handle, b.Type, b.Level, b.Text}
	}
	return list
}

func getStructure(_ context.Context, c *Call) (any, error) {
	at, err := c.cursor()
	if err != nil {
		return nil, err
	}
	q := editor.OutlineQuery{HeadingsOnly: c.Args.Bool("headings_only"), Inside: c.handle(), Scope: c.scope()}
	// The pages' own handles would push out the one that they are inside, so the
	// cursor carries a copy that they cannot.
	var spare editor.Handle
	if at != nil && at.name != "" {
		q.Inside, spare = editor.Handle(at.name), editor.Handle(at.name)
	} else if revision := c.Editor.Revision(); q.Inside != "" {
		if r, err := c.Editor.Range(q.Inside); err == nil {
			spare, _ = c.Editor.Handle(r, revision)
		}
	}
	outline, err := c.Editor.Outline(q, (&budget{c.MaxChars()}).page(at, maxBlocks, blockOverhead))
	return struct {
		Revision int     `json:"revision"`
		Outline  []block `json:"outline"`
		paged
	}{outline.Revision, blocks(outline), c.nextAt(outline.Next, string(spare))}, err
}

type match struct {
	Handle  editor.Handle `json:"handle,omitempty"`
	Context string        `json:"context"`
	Line    int           `json:"line,omitempty"`
	In      string        `json:"in,omitempty"`
	Field   string        `json:"field,omitempty"`
}

func matches(found []editor.Match) []match {
	list := make([]match, len(found))
	for i, m := range found {
		list[i] = match{Handle: m.Handle, Context: m.Context, Line: m.Line}
		if m.In != editor.InText {
			list[i].In, list[i].Field = m.In.String(), doc.Abbreviate(m.Field, 20)
		}
	}
	return list
}

// Query returns what the arguments text, ignore_case, regex and in ask a search for.
func (c *Call) Query() (doc.Query, editor.In, error) {
	t := target(c.Args)
	q, err := t.Query()
	return q, t.In, err
}

func findText(_ context.Context, c *Call) (any, error) {
	at, err := c.cursor()
	if err != nil {
		return nil, err
	}
	q, in, err := c.Query()
	if err != nil {
		return nil, err
	}
	q.AnyLayout, q.WholeGraphemes = true, q.Pattern != nil
	found, err := c.Editor.SearchIn(q, in, (&budget{c.MaxChars()}).page(at, maxMatches, matchOverhead))
	return struct {
		Revision  int              `json:"revision"`
		Matches   []match          `json:"matches"`
		Similar   []match          `json:"similar"`
		Elsewhere editor.Elsewhere `json:"elsewhere,omitzero"`
		paged
	}{found.Revision, matches(found.Matches), matches(found.Similar), found.Elsewhere, c.nextAt(found.Next, "")}, err
}
