// Package markdown reads and writes Markdown.
package markdown

import (
	"strings"

	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/renderer/html"

	"github.com/stet-engine/stet/limit"
)

// ToHTML converts GitHub Flavored Markdown to HTML. Raw HTML and every link
// pass through, so the result is not safe until it has been sanitized. A bare
// URL stays text.
func ToHTML(src string, lim limit.Limits) (string, error) {
	lim = lim.OrDefault()
	if err := limit.Check("document size", len(src), lim.DocumentBytes); err != nil {
		return "", err
	}
	source := []byte(strings.TrimPrefix(src, "\uFEFF"))
	root := parser.New(parser.WithExtensions(extension.NewTableParser(), extension.NewStrikethroughParser(), extension.NewTaskListItemParser())).Parse(source)
	var out strings.Builder
	err := html.New(html.WithUnsafe(), html.WithExtensions(extension.NewGFMHTMLRenderer())).Render(&out, source, root)
	return out.String(), err
}
