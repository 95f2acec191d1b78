package markdown

// The scan lists all in a file that a renderer might run or follow. Package vet compares the
// lists from before and after a write of Markdown.
//
// Our parser's view is not enough, since a passage goes into the file as it is. To it,
//
//	\<img src=x onerror=f()>
//
// is text, and to Python-Markdown a backslash and a live tag. So the scan searches the bytes of
// the whole file, and our parser only tells it which to pass over. What the parser drops or
// misreads, such as a row's surplus cell or a tag cut by a blank line, is searched like the rest.
//
//	scan_walk.go    marks what is code or only an address, and lists the markup that we parse
//	scan_code.go    says when a renderer may not take code for code
//	scan_tags.go    follows tags and braces as far as they reach, into code and other blocks too
//	scan_signs.go   searches all that is left for template tags, expressions and scripts
//	scan_math.go    tells the braces of a formula from those of an expression
//	scan_strict.go  finds what would stop the build of an MDX or Vue page
//
// The scan errs on the side of finding too much: a false alarm costs an agent an escape, and the
// owner nothing, since what a file has already may always be repeated.

import (
	"cmp"
	"iter"
	"slices"
	"sort"

	"github.com/stet-engine/stet/doc/format"
)

func (s fileSource) Live() []format.Markup { return slices.Clone(s.live()) }

// A scanner holds what is known of one file. All its offsets are into the file's text.
type scanner struct {
	*tree
	spelling *fileSpelling
	reader   *inlineReader
	inCode   []liveMatch // the template tags that the bans have found

	source   []byte     // the text, with spaces for the markers of quotes
	exposure []exposure // of each byte
	code     []codeRange
	sections []section
	rawTags  []int     // where template tags are turned off, then on again, and so on
	brackets []bracket // see [scanner.checkNesting]
	spans    spanContext

	found []finding
}

// An exposure says what a byte may be to some renderer.
type exposure uint8

const (
	exposed  exposure = iota // anything
	notProse                 // a part of a tag or an address, but no expression
	covered                  // nothing but what our parser takes it for
)

// A section is the text from the start or the end of one block to that of the next. So every
// byte is in one. No construct of CommonMark's reaches from one section into another.
type section struct {
	start  int
	isText bool // it is a paragraph, a heading or a table's row
}

type finding struct {
	at int
	format.Markup
}

// scan returns the markup in t, which is s or a passage for it.
func (s *Source) scan(t *tree) []format.Markup {
	sc := &scanner{
		tree:     t,
		spelling: s.habits().spelling,
		reader:   newInlineReader(t.environment, newBudget(t.text+t.text, s.limits)),
		source:   []byte(t.text),
		exposure: make([]exposure, len(t.text)),
		sections: []section{{}},
		spans:    spanContext{lastLine: -1},
	}
	if t == s.tree { // whether a passage's code runs depends on its place
		sc.inCode = t.tagsInCode(sc.spelling)
	}
	if err := sc.run(); err != nil { // nothing in the file can be told safe
		return []format.Markup{{Kind: format.Unchecked, Name: err.Error(), Text: t.text}}
	}
	slices.SortStableFunc(sc.found, func(a, b finding) int { return cmp.Compare(a.at, b.at) })
	list := make([]format.Markup, len(sc.found))
	for i, f := range sc.found {
		list[i] = f.Markup
		list[i].Text = readable(f.Text) // as an agent reads it, and so repeats it
	}
	return list
}

func (sc *scanner) run() (err error) {
	defer catch(&err)
	sc.findRawTags()
	sc.root.walk(sc.block)
	slices.SortStableFunc(sc.sections, func(a, b section) int { return cmp.Compare(a.start, b.start) })
	sc.followOpeners()
	sc.searchSigns()
	sc.checkStrictSyntax()
	return nil
}

func (sc *scanner) add(at int, kind format.MarkupKind, name, text string) {
	sc.found = append(sc.found, finding{at, format.Markup{Kind: kind, Name: name, Text: text}})
}

// mayBe reports whether the file is in one of these dialects, or in none known.
func (sc *scanner) mayBe(dialects ...string) bool {
	return sc.dialect == unknownDialect || slices.Contains(dialects, sc.dialect.name)
}

// hide lowers the exposure of a range.
func (sc *scanner) hide(start, end int, e exposure) {
	for i := start; i < end; i++ {
		sc.exposure[i] = max(sc.exposure[i], e)
	}
}

// isEscaped reports whether the sign at an offset has a backslash that every parser takes.
func (sc *scanner) isEscaped(at int) bool {
	return at > 0 && sc.text[at-1] == '\\' && sc.exposure[at-1] == notProse && sc.exposure[at] == notProse
}

// view returns the source with a mask over each byte that is hidden at least as well as e.
// Offsets stay as they are, and so do line ends.
func (sc *scanner) view(e exposure) string {
	out := slices.Clone(sc.source)
	for i, own := range sc.exposure {
		if own >= e && out[i] != '\n' {
			out[i] = markupMask
		}
	}
	return string(out)
}

// sectionAt returns the section that holds an offset, and its end.
func (sc *scanner) sectionAt(offset int) (s section, end int) {
	next := sort.Search(len(sc.sections), func(i int) bool { return sc.sections[i].start > offset })
	if next == len(sc.sections) {
		return sc.sections[next-1], len(sc.text)
	}
	return sc.sections[next-1], sc.sections[next].start
}

// eachSection yields the sections, with their parts of view.
func (sc *scanner) eachSection(view string) iter.Seq2[section, string] {
	return func(yield func(section, string) bool) {
		for start := 0; start < len(view); {
			s, end := sc.sectionAt(start)
			if !yield(s, view[start:end]) {
				return
			}
			start = end
		}
	}
}
