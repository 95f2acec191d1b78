package page

import (
	"errors"
	"strconv"

	"github.com/stet-engine/stet/internal/template"
)

// Text must stay text. The escaping of what is written does not see to that
// alone, since text can also come to spell something where two pieces meet:
//
//	source  {x{ a }}      pieces  "{" "{ a }}"      saved  &#123;{ a }}
//
// Deleting the x would make a template tag of two braces that no edit wrote. So
// the defuser looks at the output as a whole. It finds the template tags,
// shortcodes, merge tags, HTML tags and character references that start in written
// text or span two pieces, and spells one byte of each as a reference.

// A defuser finds where text has come to spell something other than itself.
type defuser struct {
	*Source
	output
	inScript bool         // an edit lies in the owner's PHP or the like
	escapes  map[int]bool // bytes of the output to write as references
}

// defuse returns pieces with such text spelled as references, and whether that
// changed a character that no edit wrote.
func (s *Source) defuse(pieces []piece) (safe []piece, respelled bool, err error) {
	d := defuser{Source: s, output: newOutput(s.src, pieces), escapes: map[int]bool{}}
	for k := range pieces {
		d.check(k)
	}
	if d.inScript {
		return nil, false, errors.New("the edit would be inside a <? or <% tag that is left open before it")
	}
	var p patches
	for i := range d.escapes {
		p.replace(span{i, i + 1}, markup(d.spelling(i)))
		respelled = respelled || !d.isProse(i)
	}
	return d.patched(p), respelled, nil
}

// check looks at all that starts in piece k and can have changed.
func (d *defuser) check(k int) {
	from, to := d.starts[k], d.starts[k+1]
	if !d.pieces[k].isProse() {
		if k == len(d.pieces)-1 {
			return
		}
		from = max(from, to-template.MaxTag) // only what reaches past its end
	}
	for i := from; i < to; i++ {
		if mayStartPinned[d.text[i]] {
			d.checkOpener(k, i)
		} else if d.text[i] == '&' {
			_, width := reference(d.text[i:], false)
			if i+width > to {
				d.escapes[to] = true
			}
		}
	}
}

func (d *defuser) isProse(i int) bool { return i < len(d.text) && d.pieces[d.pieceAt(i)].isProse() }

// tagLen returns the length of the template tag or the like that s starts with, or
// 0, and whether the file has others of its kind.
func (d *defuser) tagLen(s string) (n int, inUse bool) {
	switch {
	case s[0] == '{' || s[0] == '<':
		return template.Len(s), d.templated
	case s[0] != '[':
		return template.MergeTagLen(s), d.mergeTags
	case d.shortcodes: // the site may have any shortcode
		_, n = template.Bracketed(s)
		return n, true
	}
	return template.ShortcodeLen(s, d.closed), false
}

// checkOpener checks the byte at i, which is in piece k.
func (d *defuser) checkOpener(k, i int) {
	p, rest, end := d.pieces[k], d.text[i:], d.starts[k+1]
	// An opener that is written, or made of two pieces, is escaped even if nothing ends it.
	isNew := p.isProse() || i+1 == end
	if isNew && (template.Opens(rest) || template.StartsMarkup(rest)) {
		if !p.isProse() && d.isProse(i+1) {
			i++
		}
		d.escapes[i] = true
		return
	}
	n, inUse := d.tagLen(rest)
	switch {
	case n == 0:
	case p.kind == codePiece && rest[0] != '[' && !inUse: // as in a shell's ${HOME}
	case p.isProse():
		d.escapes[i] = true
	case i+n <= end: // the owner's, and whole
	case p.isCopy() && d.wasSample(d.src[p.from+i-d.starts[k]:], rest, inUse):
	case rest[0] == '{' && d.escapeClosers(i, i+n-1):
	default:
		d.escapes[i] = true
	}
}

// wasSample reports whether a tag that an edit has changed from was to now can stay
// as it is. It can if it was a tag before, in the owner's text or code, and no
// engine is going to read it.
func (d *defuser) wasSample(was, now string, inUse bool) bool {
	n, _ := d.tagLen(was)
	switch {
	case n == 0:
		return false
	case !inUse, now[0] == '[' && template.ShortcodeLen(now, d.closed) == 0:
		return true
	}
	d.inScript = d.inScript || now[0] == '<'
	return false
}

// escapeClosers tries to undo the tag from first to last in written text alone: if
// that ends the tag, its closing braces are escaped. It reports whether that is enough.
func (d *defuser) escapeClosers(first, last int) bool {
	if !d.isProse(last) {
		return false
	}
	end := d.starts[d.pieceAt(last)+1]
	for i := last; i < end; i++ {
		if d.text[i] == '}' {
			d.escapes[i] = true
		}
	}
	reach := min(len(d.text), max(first+template.MaxTag, end))
	return template.Len(d.text[first:last]+";"+d.text[end:reach]) == 0
}

// spelling returns what is written for the escaped byte at i.
func (d *defuser) spelling(i int) string {
	switch {
	case !d.clientTemplate || d.text[i] != '{' || d.pieces[d.pieceAt(i)].kind == valuePiece:
		return "&#" + strconv.Itoa(int(d.text[i])) + ";"
	case i > 0 && d.text[i-1] == '{' && !d.escapes[i-1]:
		return inertBrace[1:] + inertBrace
	}
	return inertBrace
}
