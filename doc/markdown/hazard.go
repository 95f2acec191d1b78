package markdown

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/stet-engine/stet/doc"
)

// Reading source back shows what our parser makes of it, and the site's renderer
// may make more. Python-Markdown reads "#1" at the start of a line as a heading,
// and Liquid runs "{{" wherever it stands. Each such thing is a hazard: a pattern,
// and the signs in it whose escape breaks it.
//
// A match is left alone if the old source had it too, with the same signs: it is
// then the owner's, who may well have meant it. Otherwise its new signs are
// escaped, or if it has none, one old sign. With the hazard "#" in `(?m)^#`:
//
//	old source   edit                  new source
//	#1 fan       "fan" to "pump"       #1 pump      the owner's
//	The fan      "The" to "#1"         \#1 fan      a new sign
//	The #1 fan   "The " is deleted     \#1 fan      an old sign, in a new match

// An escapeRule says what written text must escape, and what is refused since it
// cannot be, for one extension or one renderer.
type escapeRule struct {
	hazards []hazard
	bans    []ban
}

// A hazard is text that a renderer would take for syntax.
type hazard struct {
	// signs are the ASCII characters of a match that are to be escaped. If the
	// pattern has groups, only those in a group are, and a match in which no
	// group takes part is none.
	signs   string
	pattern func() *regexp.Regexp

	// raw says that the pattern is matched against the source as it stands, and
	// that only a reference breaks it. Otherwise it is matched against the text
	// that [maskSyntax] leaves.
	raw bool

	// whole says that a match is the owner's only if none of it has changed.
	whole bool

	// active says that a build would run it, though it is of no active extension.
	active bool
}

// parsed returns a hazard for syntax that a Markdown parser finds, and which any
// escape therefore breaks.
func parsed(signs, pattern string) hazard {
	return hazard{signs: signs, pattern: lazyRegexp(pattern)}
}

// preprocessed returns a hazard for what is found by a program that knows nothing
// of Markdown, such as a template engine.
func preprocessed(signs, pattern string) hazard {
	return hazard{signs: signs, pattern: lazyRegexp(pattern), raw: true}
}

// asWhole returns h for syntax that runs or sets attributes, so that no edit may
// land inside the owner's either.
func (h hazard) asWhole() hazard {
	h.whole = true
	return h
}

func (h hazard) asActive() hazard {
	h.active = true
	return h
}

// lazyRegexp compiles pattern on first use, since a program needs those of few dialects.
func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// A pattern sees a block's source after one of these, and before a line end. So
// `(?m)^` and `(?m)$` match at the edges of the file's lines.
const (
	atFileStart  = "\x00\n"
	atBlockStart = "\n\n"
	inMidLine    = "  " // as after a heading's "#", a cell's pipe or a task box
	contextLen   = 2
)

// What [maskSyntax] puts in place of each byte that it hides.
const (
	escapeMask = '\x01' // of an escape or a reference
	markupMask = '\x02' // of a delimiter, a leaf, code or an autolink in angle brackets
)

// maskSyntax returns src with all but its plain text masked. Offsets stay as they
// are, and so do line ends.
func maskSyntax(src string, tokens []token) string {
	out := []byte(src)
	verbatim := false
	for _, t := range tokens {
		mask := byte(markupMask)
		switch {
		case t.kind >= opener:
			isAngled := t.link != nil && t.link.style == angled
			verbatim = t.kind == opener && (isAngled || t.mark.Type().Role() == doc.Code)
		case t.kind == atom || verbatim:
		case t.kind == literal || isBlank(src[t.start:t.end]):
			continue
		default:
			mask = escapeMask
		}
		for i := t.start; i < t.end; i++ {
			if out[i] != '\n' {
				out[i] = mask
			}
		}
	}
	return string(out)
}

// A hazardMatch is one place at which a hazard's pattern is found. Its offsets are into
// the block's source.
type hazardMatch struct {
	start, end int
	targets    []int // the signs to escape
	signs      []int // all of the hazard's signs in it
}

// find returns the matches of h in src, which follows context.
func (h hazard) find(context, src string) (matches []hazardMatch) {
	signsIn := func(from, to int) (offsets []int) {
		for i := max(from-contextLen, 0); i < min(to-contextLen, len(src)); i++ {
			if strings.IndexByte(h.signs, src[i]) >= 0 {
				offsets = append(offsets, i)
			}
		}
		return offsets
	}
	for _, at := range h.pattern().FindAllStringSubmatchIndex(context+src+"\n", -1) {
		m := hazardMatch{start: max(at[0]-contextLen, 0), end: min(at[1]-contextLen, len(src))}
		m.signs = signsIn(at[0], at[1])
		if len(at) == 2 {
			m.targets = m.signs
		}
		for group := range slices.Chunk(at[2:], 2) {
			m.targets = append(m.targets, signsIn(group[0], group[1])...)
		}
		if len(m.targets) > 0 {
			matches = append(matches, m)
		}
	}
	return matches
}

// escapeSourceHazards breaks the hazards that are found in raw source.
func (s *speller) escapeSourceHazards() bool {
	return s.escapeHazards(s.spelling().rawHazards, s.text, func() string { return s.was })
}

// escapeProseHazards breaks the other hazards. tokens are those of s.text.
func (s *speller) escapeProseHazards(tokens []token) bool {
	old := sync.OnceValue(func() string { return maskSyntax(s.was, s.reader.read(s.was, s.place)) })
	return s.escapeHazards(s.spelling().proseHazards, maskSyntax(s.text, tokens), old)
}

// escapeHazards breaks each match of hazards in text that the old text did not have.
func (s *speller) escapeHazards(hazards []hazard, text string, old func() string) (changed bool) {
	for _, h := range hazards {
		if !strings.ContainsAny(text, h.signs) {
			continue
		}
		matches := h.find(s.context(), text)
		if len(matches) == 0 {
			continue
		}
		oldTargets := map[int]hazardMatch{}
		for _, m := range h.find(s.oldContext(), old()) {
			for _, offset := range m.targets {
				oldTargets[offset] = m
			}
		}
		for _, m := range matches {
			if !s.isOwners(h, m, oldTargets) {
				changed = s.breakMatch(h, m) || changed
			}
		}
	}
	return changed
}

func (s *speller) context() string {
	switch {
	case s.place != inProse || s.led:
		return inMidLine
	case len(s.out) == 0 && s.startOf != doc.ListItem && s.startOf != doc.Blockquote:
		return atFileStart
	}
	return atBlockStart
}

func (s *speller) oldContext() string {
	if len(s.from) == 0 {
		return inMidLine
	}
	b := s.from[0]
	startsLine := b.node.Role() == doc.Paragraph && b.form != afterLead || b.form == setext
	switch {
	case !startsLine:
		return inMidLine
	case b.first == 0:
		return atFileStart
	}
	return atBlockStart
}

// oldOffset returns where the byte at an offset of s.text was in the old source, or -1.
func (s *speller) oldOffset(offset int) int {
	p := &s.pieces[s.pieceAt(offset)]
	if p.from < 0 {
		return -1
	}
	return p.from + offset - p.start
}

// isOwners reports whether m was there before the edit. oldTargets has the old
// matches, by the offset of each target.
func (s *speller) isOwners(h hazard, m hazardMatch, oldTargets map[int]hazardMatch) bool {
	for _, offset := range m.targets {
		old, found := oldTargets[s.oldOffset(offset)]
		if !found || h.whole && s.was[old.start:old.end] != s.text[m.start:m.end] {
			return false
		}
	}
	return true
}

// breakMatch escapes the new targets of m. Failing those, it takes its other new
// signs, and failing those, one old sign. A sign in code or in a leaf has no
// escape, and is left to the bans.
func (s *speller) breakMatch(h hazard, m hazardMatch) (changed bool) {
	var old *piece
	for _, offsets := range [][]int{m.targets, m.signs} {
		hasNew := false
		for _, offset := range offsets {
			p := &s.pieces[s.pieceAt(offset)]
			switch {
			case p.char == nil || p.char.node != nil || p.char.inCode():
			case !p.char.old():
				hasNew = true
				changed = s.escapeSign(h, p) || changed
			case old == nil:
				old = p
			}
		}
		if hasNew {
			return changed
		}
	}
	return old != nil && s.escapeSign(h, old)
}

func (s *speller) escapeSign(h hazard, p *piece) bool {
	if link := p.char.spanWithStyle(angled); link != nil {
		s.spellOut(link) // an autolink cannot hold an escape
		s.escapeBrackets()
		return true
	}
	if h.raw {
		return s.escape(p, referenced)
	}
	return s.escape(p, backslashed)
}
