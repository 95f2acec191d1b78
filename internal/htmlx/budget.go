package htmlx

import (
	"cmp"
	"hash/maphash"
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/stet-engine/stet/limit"
)

// A Budget predicts from tokens what the tree of an HTML text will cost, and
// refuses one past the limits on nesting, attributes, reopened formatting and
// table cells, or with very many tags deeply nested.
//
// Counting tags cannot do that: end tags may be left out, and one unclosed
// formatting element is cloned into every later block. So a Budget keeps the
// two lists that a parser keeps, of open elements and of active formatting
// elements, and follows the rules that change them. It builds no nodes.
type Budget struct {
	lim      limit.Limits
	open     []element
	active   []format
	reopened int
	read     int64 // bytes
	work     int64 // the sum of the depths of the tags
	serial   int
	before   int                           // serial before the last token
	merged   map[atom.Atom]map[string]bool // attributes gathered on html and body
	seed     maphash.Seed
	name     []byte
	err      error
}

// An element is an entry in the list of open elements.
type element struct {
	tag     atom.Atom
	class   class
	foreign bool   // in the SVG or MathML namespace
	island  bool   // foreign, with HTML content
	inP     bool   // it is, or lies in, a paragraph that a block would end
	inPre   bool   // it is, or lies in, a pre
	odd     bool   // it is, or lies in, foreign content, a select or a template
	name    uint64 // hash of the name, where tag is 0
	serial  int
	cells   int
	first   atom.Atom // of a template: its first child, which decides what parts of a table it takes
}

// NewBudget returns a Budget for one text.
func NewBudget(lim limit.Limits) *Budget {
	return &Budget{lim: lim.OrDefault(), seed: maphash.MakeSeed()}
}

// Token counts the token of type tt that z.Next has just returned, and returns
// a [*limit.Error] from the first token past a limit on.
//
// It reads only z.Raw, so call it before z.Text, z.TagName or z.Token, which
// all still work afterwards. As the parser does, it tells z where SVG and MathML
// content makes CDATA valid and a style or title element ordinary.
func (b *Budget) Token(z *html.Tokenizer, tt html.TokenType) error {
	if b.err != nil {
		return b.err
	}
	b.read, b.before = b.read+int64(len(z.Raw())), b.serial
	switch tt {
	case html.TextToken:
		if len(b.active) > 0 && b.reopensAt(z.Raw()) {
			b.reopen()
		}
	case html.StartTagToken, html.SelfClosingTagToken, html.EndTagToken:
		var attrs []byte
		b.name, attrs = splitTag(b.name[:0], z.Raw())
		e := element{tag: atom.Lookup(b.name)}
		if e.class = classes[e.tag]; e.tag == 0 {
			e.name = maphash.Bytes(b.seed, b.name)
		}
		if top := b.top(); tt != html.EndTagToken || top.tag != e.tag || top.name != e.name {
			b.search()
		}
		if tt == html.EndTagToken {
			b.end(e)
		} else {
			if len(attrs) > 2*b.lim.Attributes {
				b.check("attributes", countAttributes(attrs), b.lim.Attributes)
			}
			if b.startForeign(e, attrs, tt == html.SelfClosingTagToken) {
				z.NextIsNotRawText()
			} else {
				b.start(e, attrs, tt == html.SelfClosingTagToken)
			}
		}
		z.AllowCDATA(b.top().foreign)
	}
	return b.err
}

// InPre reports whether a pre element is open.
func (b *Budget) InPre() bool { return b.top().inPre }

// SelfContained reports whether the last token opened an element whose content is
// parsed by the usual rules, with no formatting from outside it.
func (b *Budget) SelfContained() bool {
	top := b.top()
	return top.serial > b.before && !top.odd && (len(b.active) == 0 || b.active[len(b.active)-1].tag == 0)
}

func (b *Budget) check(name string, n, most int) {
	if b.err == nil {
		b.err = limit.Check(name, n, most)
	}
}

// A parser searches the open elements at nearly every tag, so a megabyte of bare
// tags at depth 500 takes it seconds. These bound the sum of the tags' depths.
const (
	freeWork    = 16 << 20
	workPerByte = 8
)

func (b *Budget) search() {
	b.work += int64(len(b.open))
	if most := freeWork + workPerByte*b.read; b.work > most && b.err == nil {
		b.err = &limit.Error{Name: "total nesting", Max: int(most)}
	}
}

func (b *Budget) spend(n int) {
	b.reopened += n
	b.check("reopened formatting", b.reopened, b.lim.ReopenedFormatting)
}

func (b *Budget) top() element {
	if len(b.open) == 0 {
		return element{}
	}
	return b.open[len(b.open)-1]
}

func (b *Budget) inForeign() bool { t := b.top(); return t.foreign && !t.island }

func (b *Budget) push(e element) {
	b.serial++
	e.serial = b.serial
	e.inP = e.tag == atom.P || e.class&scope == 0 && e.tag != atom.Button && b.top().inP
	e.inPre = e.tag == atom.Pre || b.top().inPre
	e.odd = e.foreign || e.tag == atom.Select || e.tag == atom.Template || b.top().odd
	b.open = append(b.open, e)
	if e.class&marker != 0 {
		b.active = append(b.active, format{})
	}
	b.check("nesting", len(b.open), b.lim.Nesting)
}

// find returns the index of the innermost open HTML element with one of the
// tags, or -1 if there is none or an element of the class stop comes first.
func (b *Budget) find(stop class, tags ...atom.Atom) int {
	for i := len(b.open) - 1; i >= 0; i-- {
		e := &b.open[i]
		if !e.foreign && slices.Contains(tags, e.tag) {
			return i
		}
		if e.class&stop != 0 {
			break
		}
	}
	return -1
}

// closeFrom closes the element at index i and all inside it. It does nothing
// for -1.
func (b *Budget) closeFrom(i int) {
	if i < 0 || i == len(b.open) {
		return
	}
	// However many markers close, a parser clears one.
	if slices.ContainsFunc(b.open[i:], func(e element) bool { return e.class&marker != 0 }) &&
		(b.open[i].class&marker != 0 || b.find(0, atom.Td, atom.Th, atom.Caption) >= i) {
		n := len(b.active)
		for n > 0 && b.active[n-1].tag != 0 {
			n--
		}
		b.active = b.active[:max(n-1, 0)]
	}
	b.open = b.open[:i]
}

func (b *Budget) closeP() {
	if b.top().inP {
		b.closeFrom(b.find(scope, atom.P))
	}
}

var headings = []atom.Atom{atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6}

func (b *Budget) start(e element, attrs []byte, selfClosing bool) {
	if top := b.top(); top.tag == atom.Template && top.first == 0 && !inHead(e.tag) {
		b.open[len(b.open)-1].first = cmp.Or(e.tag, atom.Span)
	}
	switch e.tag {
	case atom.Html, atom.Body:
		b.merge(e.tag, attrs)
		return
	case atom.Head, atom.Frameset:
		return
	case atom.Image:
		e.class = void
	case atom.Svg, atom.Math:
		e.foreign = true
	case atom.Li:
		b.closeItem(atom.Li)
	case atom.Dd, atom.Dt:
		b.closeItem(atom.Dd, atom.Dt)
	case atom.Button:
		b.closeFrom(b.find(scope, e.tag))
	case atom.Select, atom.Input:
		i := b.find(scope, atom.Select)
		if b.closeFrom(i); i >= 0 && e.tag == atom.Select {
			return
		}
	case atom.Option, atom.Optgroup:
		b.closeTop(atom.Option)
		b.closeTop(e.tag)
	case atom.Rb, atom.Rp, atom.Rt, atom.Rtc:
		b.closeTop(atom.Rb, atom.Rp, atom.Rt)
	case atom.A, atom.Nobr:
		b.endFormat(e.tag)
	case atom.Form:
		if b.find(0, atom.Form) >= 0 || b.openTable() >= 0 {
			return
		}
	case atom.Table:
		b.closeFrom(b.openTable())
	}
	switch {
	case e.class&tablePart != 0:
		if !b.startTablePart(e.tag) {
			return
		}
	case e.class&closesP != 0:
		b.closeP()
		if slices.Contains(headings, e.tag) {
			b.closeTop(headings...)
		}
	case e.class&plain == 0:
		b.reopen()
	}
	if e.class&void != 0 || e.foreign && selfClosing {
		return
	}
	b.push(e)
	if e.class&formatting != 0 {
		b.activate(e.tag, attrs)
	}
}

func inHead(tag atom.Atom) bool {
	switch tag {
	case atom.Base, atom.Basefont, atom.Bgsound, atom.Link, atom.Meta, atom.Noframes, atom.Script, atom.Style, atom.Template, atom.Title:
		return true
	}
	return false
}

func (b *Budget) closeTop(tags ...atom.Atom) {
	if slices.Contains(tags, b.top().tag) {
		b.closeFrom(len(b.open) - 1)
	}
}

// closeItem closes the list item that a new one follows.
func (b *Budget) closeItem(tags ...atom.Atom) {
	for i, e := range slices.Backward(b.open) {
		if slices.Contains(tags, e.tag) {
			b.closeFrom(i)
			return
		}
		if e.class&special != 0 && e.tag != atom.Address && e.tag != atom.Div && e.tag != atom.P {
			return
		}
	}
}

// merge counts the attributes that a repeated html or body tag adds to the
// first. The parser goes through all of them each time.
func (b *Budget) merge(tag atom.Atom, attrs []byte) {
	if countAttributes(attrs) == 0 {
		return
	}
	if b.merged == nil {
		b.merged = map[atom.Atom]map[string]bool{atom.Html: {}, atom.Body: {}}
	}
	names := b.merged[tag]
	b.spend(len(names))
	for name := range attributes(attrs) {
		names[string(name)] = true
	}
	b.check("attributes", len(names), b.lim.Attributes)
}

func (b *Budget) end(e element) {
	if e.tag == atom.P || e.tag == atom.Br {
		b.leaveForeign()
	}
	for i := len(b.open) - 1; i >= 0 && b.open[i].foreign; i-- {
		if b.open[i].tag == e.tag && b.open[i].name == e.name {
			b.open = b.open[:i]
			return
		}
	}
	switch {
	case e.class&formatting != 0:
		if !b.endFormat(e.tag) {
			b.closeFrom(b.find(special, e.tag))
		}
	case e.tag == atom.P:
		b.closeP()
	case e.tag == atom.Br:
		b.reopen()
	case e.tag == atom.Template:
		b.closeFrom(b.find(0, e.tag))
	case e.tag == atom.Table || e.class&tablePart != 0:
		if i := b.find(0, e.tag, atom.Table, atom.Template); i >= 0 && b.open[i].tag == e.tag {
			b.closeFrom(i)
		}
	case e.tag == atom.Li:
		if i := b.find(scope, atom.Li, atom.Ul, atom.Ol); i >= 0 && b.open[i].tag == e.tag {
			b.closeFrom(i)
		}
	case e.tag == atom.Form:
		if i := b.find(scope, e.tag); i >= 0 {
			b.closeTop(atom.P)
			b.open = slices.Delete(b.open, i, i+1)
		}
	case slices.Contains(headings, e.tag):
		b.closeFrom(b.find(scope, headings...))
	case e.class&(special|closesP) != 0:
		b.closeFrom(b.find(scope, e.tag))
	default:
		for i, o := range slices.Backward(b.open) {
			if o.tag == e.tag && o.name == e.name && !o.foreign {
				b.closeFrom(i)
				return
			}
			if o.class&special != 0 {
				return
			}
		}
	}
}
