package ops_test

import (
	"errors"
	"testing"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/htmldoc"
	"github.com/stet-engine/stet/doc/schemas"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/sanitize"
)

// Real Tiptap judges the usual rewordings, in internal/tiptaptest. These are the rarer ones.
func TestRewordedBlocksKeepAttrs(t *testing.T) {
	const mention = `<span data-type="mention" data-id="7" data-label="Al" data-mention-suggestion-char="@">@Al</span>`
	for _, c := range []struct {
		name, before string
		schema       *doc.Schema
		scope        editor.Scope
		content      sanitize.Content
		want         string
		err          error
	}{
		{name: "another level", before: `<h2 data-id="a" style="text-align: center;">old</h2>`, content: sanitize.Markdown("# new"),
			want: `<h1 data-id="a" style="text-align: center;">new</h1>`},
		{name: "a line of Markdown", before: `<h2 data-id="a">old</h2>`, content: sanitize.Markdown("*new*"), want: `<h2 data-id="a"><em>new</em></h2>`},
		{name: "a paragraph by name", before: `<h2 data-id="a">old</h2>`, content: sanitize.HTML("<p>new</p>"), want: `<p data-id="a">new</p>`},
		{name: "one block made two", before: `<p data-id="a">old</p>`, content: sanitize.Markdown("## title\n\nnew\n\nmore"),
			want: `<h2>title</h2><p data-id="a">new</p><p>more</p>`},
		{name: "another order", before: `<h2 data-id="h">old</h2><p data-id="a">one</p><p data-id="b">two</p>`, scope: editor.ScopeSection,
			content: sanitize.Markdown("## new\n\ntwo\n\none"), want: `<h2 data-id="h">new</h2><p data-id="b">two</p><p data-id="a">one</p>`},
		{name: "an id that the content gives", before: `<p data-id="a">old</p>`, content: sanitize.HTML(`<p>new</p><p data-id="a">more</p>`),
			want: `<p>new</p><p data-id="a">more</p>`},
		{name: "a summary", before: `<details><summary data-id="s">old</summary><p>a</p></details>`, content: sanitize.Markdown("new"),
			want: `<details><summary data-id="s">new</summary><div data-type="detailsContent"><p>a</p></div></details>`},
		{name: "a mention and its lookalikes", before: `<p>old ` + mention + `</p>`, content: sanitize.Text("@Alan, x@Al, @Al and @Al."),
			want: `<p>@Alan, x@Al, ` + mention + ` and ` + mention + `.</p>`},
		{name: "bare text around a mention", before: `<p>old <strong>loud</strong> ` + mention + ` now</p>`, content: sanitize.Text("new loud @Al today"),
			want: `<p>new <strong>loud</strong> ` + mention + ` today</p>`},
		{name: "a page", schema: schemas.Page(), before: `<h2 id="a" class="b">old</h2>`, content: sanitize.Markdown("## new"),
			want: `<h2 id="a" class="b">new</h2>`},
		{name: "a ragged table", before: `<p>old</p>`, content: sanitize.HTML(`<table><tr><td>a<td>b<tr><td>c</table>`),
			want: `<table style="min-width: 50px;"><colgroup><col style="min-width: 25px;"><col style="min-width: 25px;"></colgroup><tbody>` +
				`<tr><td><p>a</p></td><td><p>b</p></td></tr><tr><td><p>c</p></td><td><p></p></td></tr></tbody></table>`},
		{name: "a cell that reaches out", before: `<table><tr><td>old<td>b<tr><td>c<td>d</table>`, scope: editor.ScopeRow,
			content: sanitize.HTML(`<tr><td rowspan="2">a<td>b`), err: editor.ErrPosition},
	} {
		if c.schema == nil {
			c.schema = schemas.Tiptap()
		}
		if c.scope == "" {
			c.scope = editor.ScopeBlock
		}
		d, _, err := htmldoc.Parse(c.schema, c.before, limit.Limits{})
		if err != nil {
			t.Fatal(err)
		}
		e := editor.New(d, editor.Options{})
		_, err = e.Edit(editor.Op{Kind: editor.Replace, Target: editor.Target{Text: "old", Scope: c.scope}, Content: c.content, KeepFormatting: true})
		if !errors.Is(err, c.err) || err == nil && e.HTML() != c.want {
			t.Errorf("%s: got %s, %v\nwant %s, %v", c.name, e.HTML(), err, c.want, c.err)
		}
	}
}
