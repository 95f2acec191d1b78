package page

import (
	"errors"
	"maps"
	"slices"
	"sort"
	"strconv"

	"github.com/stet-engine/stet/internal/template"
)

// A defuser finds where text has come to spell something other than itself: a
// template tag, a shortcode, a tag or a character reference. That can happen in
// written text, and where two pieces meet.
type defuser struct {
	*Source
	pieces  []piece
	starts  []int // of each piece in out, and then its length
	out     string
	inCode  bool         // an edit lies in the owner's PHP or the like
	escapes map[int]bool // bytes of out to write as references
}

// defuse returns pieces with such text spelled as references, and whether that
// changed a character that no edit wrote.
func (s *Source) defuse(pieces []piece) (safe []piece, widened bool, err error) {
	d := defuser{Source: s, pieces: pieces, starts: make([]int, len(pieces)+1), out: join(s.src, pieces), escapes: map[int]bool{}}
	for k, p := range pieces {
		d.starts[k+1] = d.starts[k] + len(p.in(s.src))
	}
	for k, p := range pieces {
		from, to := d.starts[k], d.starts[k+1]
		if !p.prose {
			// Only what reaches past the end of the piece can have changed.
			from = max(from, to-template.MaxTag)
		}
		if k == len(pieces)-1 && !p.prose {
			break
		}
		for i := from; i < to; i++ {
			switch d.out[i] {
			case '{', '[', '<':
				d.opener(k, i)
			case '&':
				d.reference(k, i)
			}
		}
	}
	switch {
	case d.inCode:
		return nil, false, errors.New("the edit would be inside a <? or <% tag that is left open before it")
	case len(d.escapes) > 0:
		pieces, widened = d.escaped()
	}
	return pieces, widened, nil
}

func (d *defuser) pieceAt(i int) int { return sort.SearchInts(d.starts, i+1) - 1 }

func (d *defuser) isProse(i int) bool { return i < len(d.out) && d.pieces[d.pieceAt(i)].prose }

// tagLen returns the length of the template tag or shortcode that s starts
// with, or 0, and whether the file has others of its kind.
func (d *defuser) tagLen(s string) (n int, inUse bool) {
	switch {
	case s[0] != '[':
		return template.Len(s), d.templated
	case d.shortcodes:
		// The site may have any shortcode.
		_, n = template.Bracketed(s)
		return n, true
	}
	return template.ShortcodeLen(s, d.closed), false
}

// opener checks the bracket at i, which is in piece k.
func (d *defuser) opener(k, i int) {
	p, rest, end := d.pieces[k], d.out[i:], d.starts[k+1]
	if (p.prose || i+1 == end) && (template.Opens(rest) || template.StartsMarkup(rest)) {
		if !p.prose && d.isProse(i+1) {
			i++
		}
		d.escapes[i] = true
		return
	}
	n, inUse := d.tagLen(rest)
	switch {
	case n == 0, !p.prose && i+n <= end:
		return
	case p.prose:
		d.escapes[i] = true
		return
	case p.isCopy():
		// Brackets that the owner's text or code already had are left alone,
		// unless a template engine is going to read what is now between them.
		was := d.src[p.from+i-d.starts[k]:]
		if old, _ := d.tagLen(was); old > 0 && (!inUse || rest[0] == '[' && template.ShortcodeLen(rest, d.closed) == 0) {
			return
		} else if old > 0 && rest[0] == '<' {
			d.inCode = true
		}
	}
	if last := i + n - 1; d.isProse(last) && rest[0] == '{' {
		// Of the written text, no brace at all may close the tag.
		for j := last; j < d.starts[d.pieceAt(last)+1]; j++ {
			if d.out[j] == '}' {
				d.escapes[j] = true
			}
		}
		if template.Len(d.out[i:last]+";"+d.out[d.starts[d.pieceAt(last)+1]:min(len(d.out), max(i+template.MaxTag, d.starts[d.pieceAt(last)+1]))]) == 0 {
			return
		}
	}
	d.escapes[i] = true
}

// reference checks the ampersand at i, which is in piece k.
func (d *defuser) reference(k, i int) {
	end := d.starts[k+1]
	if _, width := reference(d.out[i:], false); i+width > end {
		d.escapes[end] = true
	}
}

func (d *defuser) escaped() (pieces []piece, widened bool) {
	places := slices.Sorted(maps.Keys(d.escapes))
	for k, p := range d.pieces {
		at := d.starts[k]
		upTo := func(end int) {
			part := piece{text: d.out[at:end], prose: p.prose}
			if p.isCopy() {
				part = copied(span{p.from + at - d.starts[k], p.from + end - d.starts[k]})
			}
			pieces = append(pieces, part)
		}
		for ; len(places) > 0 && places[0] < d.starts[k+1]; places = places[1:] {
			upTo(places[0])
			pieces = append(pieces, markup("&#"+strconv.Itoa(int(d.out[places[0]]))+";"))
			at, widened = places[0]+1, widened || !p.prose
		}
		upTo(d.starts[k+1])
	}
	return pieces, widened
}
