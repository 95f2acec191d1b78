package tools

import (
	"context"

	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/mapping"
)

// maxViewEntries bounds each list in an overview.
const maxViewEntries = 50

type overview struct {
	Editors          []editorInfo `json:"editors"`
	EditorsTruncated bool         `json:"editors_truncated,omitempty"`
	*editorView
}

type editorView struct {
	Revision          int        `json:"revision"`
	Dialect           string     `json:"dialect,omitempty"`
	ReadOnly          bool       `json:"read_only"`
	SourceView        bool       `json:"source_view"`
	Permitted         []string   `json:"permitted"`
	Headings          []block    `json:"headings"`
	HeadingsTruncated bool       `json:"headings_truncated,omitempty"`
	Selection         *selection `json:"selection"`
}

type selection struct {
	Handle editor.Handle `json:"handle"`
	Text   string        `json:"text"`
}

func getView(_ context.Context, c *Call) (any, error) {
	all, err := c.list()
	if err != nil {
		return nil, err
	}
	page := c.editorPage(all[:min(len(all), maxViewEntries)], 0, &budget{c.MaxChars() / 4})
	view := overview{Editors: page.Editors, EditorsTruncated: len(page.Editors) < len(all)}
	if c.Editor == nil && len(all) == 1 {
		if err := c.permit(all[0].ID); err != nil {
			return nil, err
		}
		release, err := c.bind(all[0].ID)
		if err != nil {
			return nil, err
		}
		defer release()
	}
	if c.Editor == nil {
		return view, nil
	}
	view.editorView = c.editorView()
	threads, err := c.threadPage()
	if err != nil {
		return nil, err
	}
	return joinObjects(view, c.proposalList(), threads), nil
}

func (c *Call) editorView() *editorView {
	e := c.Editor
	d, revision := e.Snapshot()
	_, inSource := c.live.Source()
	view := &editorView{Revision: revision, Dialect: e.Dialect(), ReadOnly: c.live.ReadOnly(), SourceView: inSource, Permitted: []string{}, Headings: []block{}}
	for _, tool := range c.Set.catalog {
		if c.allows(tool, c.ID) && (tool.Annotations.ReadOnly || tool.aside || !view.ReadOnly && !inSource) {
			view.Permitted = append(view.Permitted, tool.name)
		}
	}
	outline, err := e.Outline(editor.OutlineQuery{HeadingsOnly: true}, (&budget{c.MaxChars() / 3}).page(nil, maxViewEntries, blockOverhead))
	if err != nil { // in source view
		return view
	}
	view.Headings, view.HeadingsTruncated = blocks(outline), outline.Next != nil
	s := e.Selection()
	r := mapping.Range{From: min(s.Anchor, s.Head), To: max(s.Anchor, s.Head)}
	if h, err := e.Handle(r, revision); err == nil {
		selected, _ := d.Slice(r.From, r.To)
		view.Selection = &selection{h, selected.Content.Summary(200)}
	}
	return view
}
