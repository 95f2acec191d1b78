package markdown

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"

	"github.com/stet-engine/stet/doc"
)

// This file reads the inline syntax of extensions, and raw HTML tags.
//
// goldmark takes each match of a rule as one opaque node. Tokens are made of it later,
// when its siblings are known, because two kinds depend on them:
//
//	[Go](/go){: .button }    the attributes join the closer of the link before them
//	==dry== <kbd>Esc</kbd>   two delimiters pair up, and become a mark on what is between
//
// Only siblings pair, so the marks nest with emphasis and links as tokens must.

// An extensionInline is what an inline rule has matched.
type extensionInline struct {
	ast.BaseInline
	inlineMatch
	extension *extension
	start     int
}

func (n *extensionInline) Kind() ast.NodeKind        { return kindExtension }
func (n *extensionInline) Dump([]byte) *ast.NodeDump { return ast.NewNodeDump(n, nil) }

// extensionInlines is the goldmark parser for all of a grammar's inline rules.
type extensionInlines struct{ triggers []byte }

func (p extensionInlines) Trigger() []byte { return p.triggers }

func (extensionInlines) Parse(_ ast.Node, reader text.Reader, pc parser.Context) ast.Node {
	r := pc.Get(readerKey).(*inlineReader)
	_, at := reader.Position()
	place := r.placeAt(at.Start)
	for _, candidate := range r.grammar.inlineRules[place.rest[0]] {
		match := candidate.rule.read(place)
		if match.size == 0 {
			continue
		}
		r.budget.spend(1, stepsPerNode)
		r.sawTemplate = r.sawTemplate || match.leaf == templateTag && place.rest[0] == '{'
		reader.Advance(match.size)
		n := &extensionInline{inlineMatch: match, extension: candidate.extension, start: at.Start}
		n.Init(n)
		return n
	}
	return nil
}

func (r *inlineReader) placeAt(offset int) inlinePlace {
	return inlinePlace{before: r.src[:offset], rest: r.src[offset:], reader: r}
}

// An unpaired is a delimiter or a start tag that waits for its partner.
type unpaired struct {
	name  string // of the extension or element
	token int
}

// maxUnpaired bounds the search for a partner.
const maxUnpaired = 32

// extensionInline adds the tokens of n. open are the unpaired among its siblings.
func (r *inlineReader) extensionInline(n *extensionInline, open *[]unpaired) {
	end := n.start + n.size
	switch n.kind {
	case inlineAtom:
		r.atom(end, n.extension.leaf(n.leaf, r.src[r.at:end]))
	case inlineLabel, inlineRole:
		from, to := n.start+n.textFrom, n.start+n.textTo
		t := token{kind: opener, mark: newMark(doc.Code), fixed: true}
		if n.kind == inlineLabel {
			t.mark = newSpan(r.src[r.at:from], r.src[to:end])
		}
		r.add(from, t)
		r.characters(to, asCode)
		t.kind = closer
		r.add(end, t)
	case inlineAttributes:
		r.attributes(end)
	case inlineDelimiter:
		if n.closes && r.pair(open, n.extension.name, end, newSpan) {
			return
		}
		if n.opens {
			*open = append(*open, unpaired{n.extension.name, len(r.tokens)})
			r.add(end, token{kind: literal, fixed: true})
			return
		}
		r.text(end)
	}
}

// attributes adds the source up to end to the span or image before it, if there is one.
func (r *inlineReader) attributes(end int) {
	if len(r.tokens) == 0 {
		r.text(end)
		return
	}
	switch last := &r.tokens[len(r.tokens)-1]; {
	case last.kind == closer && last.attributes == "" && !last.fixed && !isSpan(last.mark):
		last.attributes = r.src[r.at:end]
		last.end, r.at = end, end
	case last.kind == atom && last.link != nil:
		last.link.attributes += r.src[r.at:end]
		last.end, r.at = end, end
	case last.kind == atom || last.kind == closer:
		r.atom(end, newKept(hiddenInline, r.src[r.at:end]))
	default:
		r.text(end)
	}
}

// pair makes a mark of the source up to end and the last unpaired with a name. It
// reports false if there is none, or if no text is between them.
func (r *inlineReader) pair(open *[]unpaired, name string, end int, mark func(open, shut string) doc.Mark) bool {
	near := max(0, len(*open)-maxUnpaired)
	for i, u := range slices.Backward((*open)[near:]) {
		if u.name != name {
			continue
		}
		*open = (*open)[:near+i]
		inside := r.tokens[u.token+1:]
		r.budget.spend(len(inside), 8)
		if !slices.ContainsFunc(inside, func(t token) bool { return t.kind <= spelled && !isBlank(t.text) }) {
			return false
		}
		first := &r.tokens[u.token]
		m := mark(r.src[first.start:first.end], r.src[r.at:end])
		if slices.ContainsFunc(inside, func(t token) bool { return t.kind == opener && t.mark.Equal(m) }) {
			return false // a text has each mark only once
		}
		*first = token{kind: opener, start: first.start, end: first.end, mark: m, fixed: true}
		r.add(end, token{kind: closer, mark: m, fixed: true})
		return true
	}
	return false
}

// rawHTML adds the token of a tag or comment that goes up to end.
func (r *inlineReader) rawHTML(end int, open *[]unpaired) {
	tag := r.src[r.at:end]
	if strings.HasPrefix(tag, "</") && r.pair(open, "<"+tagName(tag[1:]), end, newElement) {
		return
	}
	n := tagNode(tag)
	if name := tagName(tag); name != "" && is(n, htmlTag) && !isNeeded(tag) {
		*open = append(*open, unpaired{"<" + name, len(r.tokens)})
	}
	r.atom(end, n)
}

// isNeeded reports whether a start tag must stay even if its text goes, because links
// may point at it or it holds a template tag.
func isNeeded(tag string) bool {
	for _, field := range strings.Fields(strings.ToLower(tag)) {
		if strings.HasPrefix(field, "id=") || strings.HasPrefix(field, "name=") {
			return true
		}
	}
	return strings.Contains(tag, "{")
}

// tagNode returns the leaf for a raw HTML tag or comment.
func tagNode(tag string) *doc.Node {
	name := tagName(tag)
	switch {
	case name == "br" && strings.Trim(tag[3:], " \t\n/") == ">":
		return hardBreak()
	case strings.HasSuffix(tag, "/>"),
		slices.Contains([]string{"area", "br", "embed", "hr", "img", "input", "source", "track"}, name):
		return newKept(htmlVoid, tag)
	}
	return newKept(htmlTag, tag)
}
