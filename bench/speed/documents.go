package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"github.com/stet-engine/stet/doc/htmldoc"
	"github.com/stet-engine/stet/doc/markdown"
	"github.com/stet-engine/stet/doc/schemas"
)

// A document is the same content as HTML and as Markdown.
type document struct {
	name           string
	html, markdown string
}

func newDocument(name, html string) document {
	d, _, err := htmldoc.Parse(schemas.Basic(), html, roomy())
	check(err)
	return document{name, html, markdown.Render(d.Content())}
}

func readDocument(path string) document {
	data, err := os.ReadFile(path)
	check(err)
	return newDocument(filepath.Base(path), string(data))
}

// article returns about size bytes of headings, paragraphs with marks and links,
// lists, quotes and code. A longer article starts like a shorter one.
func article(size int) string {
	r := rand.New(rand.NewPCG(1, 1))
	vocabulary := strings.Fields(`the of and to in that it is was for on are as with they be at one have this from or had by
		word but what some we can out other were all there when up use your how said an each which their time will way about
		many then them write would like so these long make thing see two has look more day could come did number sound most
		people over know water than call first who may down side been now find engine editor it’s café paragraph`)
	words := func(least, most int) string {
		list := make([]string, least+r.IntN(most-least+1))
		for i := range list {
			list[i] = vocabulary[r.IntN(len(vocabulary))]
		}
		return strings.Join(list, " ")
	}
	var b strings.Builder
	for b.Len() < size {
		switch kind := r.IntN(20); {
		case kind < 2:
			fmt.Fprintf(&b, "<h2>%s</h2>\n", words(2, 6))
		case kind < 4:
			b.WriteString("<ul>\n")
			for range 2 + r.IntN(4) {
				fmt.Fprintf(&b, "<li>%s</li>\n", words(4, 16))
			}
			b.WriteString("</ul>\n")
		case kind < 5:
			fmt.Fprintf(&b, "<blockquote><p>%s.</p></blockquote>\n", words(15, 40))
		case kind < 6:
			fmt.Fprintf(&b, "<pre><code>%s\n  %s &lt; 1</code></pre>\n", words(3, 8), words(3, 8))
		default:
			b.WriteString("<p>" + words(8, 30))
			for range r.IntN(4) {
				format := []string{" <strong>%s</strong> ", " <em>%s</em> ", " <code>%s</code> ", fmt.Sprintf(` <a href="/docs/%d">%%s</a> `, r.IntN(1000))}[r.IntN(4)]
				b.WriteString(fmt.Sprintf(format, words(1, 3)) + words(8, 25))
			}
			b.WriteString(".</p>\n")
		}
	}
	return b.String()
}
