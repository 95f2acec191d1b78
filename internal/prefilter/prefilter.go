// Package prefilter tells from a file's bytes that a search cannot match in it, which
// spares parsing it. It knows no format or dialect, and errs only towards "may match".
//
// It compares letters and digits alone, without case or accents, and looks through all other
// characters. So it sees "Acme Cloud" in "AC**ME**\ncloud". Two things can still hide a match:
//
//	[Acme](/about) Cloud    a gap: markup with letters of its own
//	Acm&#101; Cloud         an escape, which spells a letter with other letters
//
// A gap is in brackets. To know where it ends would take a parser, so the filter lets it end
// at any later closing bracket of its kind. An escape is read as it is, as in code; as what
// it stands for; and as nothing, since formats differ on which escapes stand for a letter.
//
// All these readings are followed at once, in the bits of one word (the Shift-And algorithm).
// Bit i says that some reading has just seen the first i letters of the query. A letter
// shifts the bits, an opening bracket remembers them, and a closing bracket sets them again.
package prefilter

import (
	"slices"
	"unicode/utf8"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/htmldoc"
	"github.com/stet-engine/stet/internal/ops"
)

// gaps has, for each byte that can open a gap, those that can close it. Syntax that a
// search looks through must have all its letters between such a pair.
var gaps = [utf8.RuneSelf]string{
	'<': ">",  // a tag, a comment or a hidden element
	'[': "]|", // a link's label, a footnote's mark or a wikilink's target
	']': ")",  // a link's address
	'{': "}",  // attributes or a role
	'%': "%",  // Obsidian's comment
}

// A Filter is made for one query. It is safe for concurrent use.
type Filter struct {
	any []*automaton // one for each key, of which a match has at least one; nil if it need have none
}

// New returns the filter for a search for q in the parts in.
func New(q doc.Query, in ops.In) *Filter {
	f := new(Filter)
	for _, key := range keys(q) {
		if in.Has(ops.InAddresses) { // a bare address gets a scheme that its source lacks
			key = key[min(len(key), len("mailto")):]
		}
		if len(key) == 0 {
			return new(Filter)
		}
		f.any = append(f.any, newAutomaton(key[:min(len(key), maxKey)]))
	}
	return f
}

// Equal reports whether f and other look for the same.
func (f *Filter) Equal(other *Filter) bool {
	return slices.EqualFunc(f.any, other.any, func(a, b *automaton) bool { return slices.Equal(a.key, b.key) })
}

// MayMatch is true for every HTML or Markdown file in whose text, fields or source the search matches.
func (f *Filter) MayMatch(data []byte) bool {
	return f.any == nil || slices.ContainsFunc(f.any, func(a *automaton) bool {
		found, isUTF8 := a.scan(data)
		if found || isUTF8 {
			return found
		}
		text, err := htmldoc.Decode(data)
		found, _ = a.scan([]byte(text))
		return found || err != nil
	})
}
