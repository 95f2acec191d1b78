// Package links follows the links among a folder's documents as their site's generator
// does: it tells which are broken, and mends those that an edit would break.
//
//	scan.go    finds the links in a file
//	page.go    finds the anchors that they can lead to
//	site.go    resolves a link
//	update.go  compares a site before and after an edit
//	spell.go   writes a link anew, in the style that it had
package links

import (
	"cmp"
	"html"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/markdown"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/internal/sibling"
	"golang.org/x/text/unicode/norm"
)

// A Page is one version of a document. It is safe for concurrent use.
type Page struct {
	ID string

	src      string
	doc      *doc.Node
	markdown bool
	dialect  *markdown.Dialect
	site     convention
	parse    func([]byte) (*doc.Node, error)

	candidates, links func() []link
	addresses         func() map[address]bool
	anchors           func() anchors
}

// NewPage returns the page for a version of the file that e edits.
func NewPage(id string, e *editor.Editor, d *doc.Node, data []byte) *Page {
	p := &Page{ID: id, src: string(data), doc: d, markdown: isMarkdown(id), site: conventions[e.Dialect()]}
	p.dialect, _ = markdown.LookupDialect(e.Dialect())
	p.parse = func(data []byte) (*doc.Node, error) {
		source, err := sibling.Of(e).Parse(data)
		if err != nil {
			return nil, err
		}
		return source.Doc(), nil
	}
	p.candidates = sync.OnceValue(func() []link { return scan(p.src, p.markdown) })
	p.links, p.anchors = sync.OnceValue(p.confirmed), sync.OnceValue(p.findAnchors)
	p.addresses = sync.OnceValue(func() map[address]bool {
		all := map[address]bool{}
		for _, l := range p.candidates() {
			all[l.address()] = true
		}
		return all
	})
	return p
}

func isMarkdown(id string) bool { return editor.FileFormat(id) == editor.Markdown }

// A heading is one of a Markdown page.
type heading struct {
	pos  int
	text string
	ids  []string // by which links reach it; the first is the usual one
}

// anchors are the places in a page that a fragment can name.
type anchors struct {
	headings []heading
	ids      map[string]bool // all, by [Page.key]
	open     bool            // its build may add more
}

// key returns what equal fragments in p have in common.
func (p *Page) key(fragment string) string {
	switch {
	case p.site.byWords:
		return fold(fragment[strings.LastIndexByte(fragment, '#')+1:])
	case p.markdown && !p.site.exactCase:
		return strings.TrimPrefix(strings.ToLower(fragment), "user-content-")
	}
	return fragment
}

// fold returns the letters and digits of s, in lower case.
func fold(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.L, unicode.N) {
			return unicode.ToLower(r)
		}
		return -1
	}, s)
}

// builtIn matches the fragments that need no anchor: a browser's own, a router's, and those of footnotes.
var builtIn = regexp.MustCompile(`^(?:$|top$|readme$|:~:|[/!]|L\d+(?:-L\d+)?$|(?:user-content-)?fn(?:ref)?[:\d-])`)

// has reports whether a fragment leads somewhere in p, for all that is known.
func (p *Page) has(fragment string) bool {
	return fragment == "" || p.anchors().ids[p.key(fragment)] || p.anchors().open || builtIn.MatchString(fragment)
}

var (
	// explicitID matches an id in a tag, an attribute list, a label, a directive's option or a block id.
	explicitID = regexp.MustCompile(`(?m)\s(?i:id|name)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'<>]+))` +
		`|[{\[](?:[^{}\n]*[\s:*])?#([^\s{}\[\]]+)|^[ \t>]*\(([^()\n]+)\)=|^\s*:(?:name|label): *(\S.*?)\r?$|(?:^|\s)(\^[\w-]+)\r?$|\$\$ *\(([^()\n]+)\)`)
	headingID = regexp.MustCompile(`^[{\[](?:[^{}]*[\s:*])?(?:#|id=["']?)([^\s{}\[\]"']+)`)
	// includes matches what brings another file's headings, or a program's, into a page.
	includes = regexp.MustCompile(`--8<--|^::: |(?i:include|readfile|embed|autodoc|automodule|eval-rst|\.mdx?['"])`)
)

// explicitIDs returns the ids that src spells out. It errs on the side of more, as from a code sample.
func explicitIDs(src string) (ids []string) {
	for line := range strings.Lines(strings.TrimPrefix(src, "\uFEFF")) {
		if !strings.ContainsAny(line, "=#:^$") {
			continue
		}
		for _, m := range explicitID.FindAllStringSubmatch(" "+line, -1) {
			ids = append(ids, html.UnescapeString(cmp.Or(m[1:]...)))
		}
	}
	return ids
}

func (p *Page) findAnchors() anchors {
	a := anchors{ids: map[string]bool{}}
	for _, id := range explicitIDs(p.src) {
		a.ids[p.key(id)] = true
	}
	if !p.markdown {
		return a
	}
	taken := map[string]bool{}
	p.doc.Walk(0, p.doc.Content().Size(), func(n *doc.Node, pos int, parent *doc.Node, index int) bool {
		if n.Type().Spec().Keep != "" && n.Type().Name() != "front_matter" && n.Type().Name() != "link_definition" {
			a.open = a.open || p.site.builds && includes.MatchString(n.Source())
		}
		if n.Role() != doc.Heading {
			return true
		}
		h, certain := p.readHeading(n, parent.Content().At(index-1), parent.Content().At(index+1), taken)
		h.pos, a.open = pos, a.open || !certain
		a.headings, taken[h.ids[0]] = append(a.headings, h), true
		for _, id := range h.ids {
			a.ids[p.key(id)] = true
		}
		return false
	})
	return a
}

// readHeading returns the heading n, which lies between two blocks or nil. Its id is
// not certain if a template writes some of its text.
func (p *Page) readHeading(n, above, below *doc.Node, taken map[string]bool) (h heading, certain bool) {
	var lists []string // of attributes
	if above != nil && above.Attached() == doc.Next {
		lists = append(lists, above.Source())
	}
	if below != nil && below.Attached() == doc.Previous {
		lists = append(lists, below.Source())
	}
	h.text, certain = p.dialect.HeadingText(n), true
	for _, inline := range n.Content().All() {
		switch inline.Type().Name() {
		case "block_suffix":
			lists = append(lists, inline.Source())
		case "template":
			certain = false
		}
	}
	for _, list := range lists {
		if m := headingID.FindStringSubmatch(strings.TrimSpace(list)); m != nil {
			h.ids, certain = append(h.ids, m[1]), true
		}
	}
	if h.ids == nil || p.site.labels {
		h.ids = append(h.ids, p.dialect.HeadingID(h.text, taken))
	}
	if p.site.labels {
		h.ids = append(h.ids, docutilsID(h.text))
	}
	if spelled := html.EscapeString(h.text); spelled != h.text && strings.Contains(p.src, spelled) { // VitePress goes by that
		h.ids = append(h.ids, p.dialect.HeadingID(spelled, taken))
	}
	return h, certain
}

// docutilsID returns the id that Sphinx gives a section in its HTML.
func docutilsID(text string) string {
	ascii := strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(text))
	words := strings.FieldsFunc(ascii, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N) })
	return strings.TrimLeft(strings.Join(words, "-"), "-0123456789")
}

// A Broken is a link that leads nowhere.
type Broken struct {
	ID      string `json:"id"`
	Line    int    `json:"line"`
	Address string `json:"address,omitempty"`
	Reason  string `json:"reason"`
}

func (p *Page) broken(l link, reason string) Broken {
	before := p.src[:l.pathAt.from]
	line := 1 + strings.Count(before, "\n") + strings.Count(before, "\r") - strings.Count(before, "\r\n")
	return Broken{p.ID, line, p.src[l.pathAt.from:l.pathAt.to] + p.src[l.fragmentAt.from:l.fragmentAt.to], reason}
}
