package page

import (
	"fmt"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/template"
	"github.com/stet-engine/stet/limit"
)

// A Source is an HTML file with the document read from it. It never changes.
type Source struct {
	src   string // decoded; bytes that are not UTF-8 in a UTF-8 file are still in it
	codec codec  // nil for UTF-8
	data  string // the file, if it has a codec
	lim   limit.Limits
	root  *block
	habits
}

// Open reads a file into the page schema s.
func Open(s *doc.Schema, data []byte, lim limit.Limits) (*Source, error) {
	if err := checkSize(len(data), lim); err != nil {
		return nil, err
	}
	src, c, err := decode(data)
	if err != nil {
		return nil, err
	}
	l := newLoader(s, src, lim)
	l.spans = true
	root, err := l.document()
	if err != nil {
		return nil, err
	}
	root.number(0)
	source := &Source{src: src, codec: c, lim: lim, root: root, habits: habitsOf(&l.tree, root)}
	if c != nil {
		source.data = string(data)
	}
	return source, nil
}

// Decode returns the text of a file as Open reads it, with no byte order mark.
func Decode(data []byte) (string, error) {
	src, _, err := decode(data)
	return strings.TrimPrefix(src, bom), err
}

// Doc returns the document as it was read.
func (s *Source) Doc() *doc.Node { return s.root.node }

// Bytes returns the file, in a new slice.
func (s *Source) Bytes() []byte {
	if s.codec != nil {
		return []byte(s.data)
	}
	return []byte(s.src)
}

// Means reports whether the file reads as d, as far as a reader can tell.
func (s *Source) Means(d *doc.Node) bool { return len(compare(d, s.Doc()).nodes) == 0 }

// maxAttempts bounds the ways of writing a document that Save tries.
const maxAttempts = 5

// Save returns the file with the edits that lead from Doc to cur.
//
// The first attempt changes only the bytes of the edits. If that does not read
// back as cur, the next spells out the tags that the source leaves implied near
// the edits, and the later ones write afresh the blocks that still differ.
func (s *Source) Save(cur *doc.Node, hints []int) (saved *Source, respelled bool, err error) {
	if cur.Type() != s.Doc().Type() {
		return nil, false, fmt.Errorf("%w: it is not a document in the page schema", doc.ErrUnsavable)
	}
	if cur.Equal(s.Doc()) {
		return s, false, nil
	}
	w := &writer{Source: s, cur: cur, hints: hints, explicit: map[*block]bool{}, wide: map[*doc.Node]bool{}}
	var wrong mismatches
	for attempt := range maxAttempts {
		var p patches
		w.uses, w.tagged = map[*block]int{}, false
		w.children(&p, s.root, cur)
		pieces, widened, err := s.defuse(p.apply(span{0, len(s.src)}))
		if err != nil {
			return nil, false, fmt.Errorf("%w: %w", doc.ErrUnsavable, err)
		}
		data, recoded, err := s.encode(pieces)
		if err == nil {
			saved, err = Open(cur.Schema(), data, s.lim)
		}
		if err != nil {
			return nil, false, fmt.Errorf("%w: %w", doc.ErrUnsavable, err)
		}
		switch wrong = compare(cur, saved.Doc()); {
		case len(wrong.nodes) == 0:
			return saved, attempt > 0 || w.tagged || widened || recoded, nil
		case (saved.codec == nil) != (s.codec == nil) && !isASCII(data):
			return nil, false, fmt.Errorf("%w: the file would be read in another encoding: declare its encoding, or convert it to UTF-8", doc.ErrUnsavable)
		case attempt == 0 && w.spellOut(p):
		case !w.widen(wrong):
			return nil, false, wrong.err()
		}
	}
	return nil, false, wrong.err()
}

// encode returns the bytes of a file, and whether those that were not edited
// may have changed.
func (s *Source) encode(pieces []piece) (data []byte, recoded bool, err error) {
	if s.codec == nil {
		return []byte(join(s.src, pieces)), false, nil
	}
	return s.codec.encode(s.src, s.data, pieces)
}

// A codec writes a file in an encoding other than UTF-8.
type codec interface {
	// encode is like Source.encode, for pieces of src, which is data decoded.
	encode(src, data string, pieces []piece) (out []byte, recoded bool, err error)
}

// habits are the ways of a file, which new content follows.
type habits struct {
	voidEnd      string // how the tag of a br or img ends
	firstNewline int    // or -1
	xml          bool
	classic      bool // blank lines, not tags, set its top-level paragraphs apart
	templated    bool
	shortcodes   bool
	closed       set    // shortcodes that have an end tag
	liveTags     []span // start tags that hold template tags
}

func habitsOf(t *tree, root *block) habits {
	h := habits{firstNewline: strings.IndexByte(t.src, '\n'), xml: t.xml, templated: t.templated, shortcodes: t.shortcodes, closed: t.closed}
	for i := range t.tokens {
		k := &t.tokens[i]
		if k.kind != startToken {
			continue
		}
		raw := k.in(t.src)
		if template.HasOpener(raw) {
			h.liveTags, h.templated = append(h.liveTags, k.span), true
		}
		if h.voidEnd == "" && (k.name == "br" || k.name == "img" || k.name == "hr") {
			h.voidEnd = ">"
			if k.slash {
				h.voidEnd = raw[backSpace(raw, len(raw)-2):]
			}
		}
	}
	if t.xml && len(h.voidEnd) < 2 || strings.Contains(h.voidEnd, "\n") {
		h.voidEnd = " />"
	} else if h.voidEnd == "" {
		h.voidEnd = ">"
	}
	for _, b := range root.kids {
		if !t.page && isBare(b.node) && max(newlines(lead(t.src, b.open.from)), newlines(trail(t.src, b.close.to))) > 1 {
			h.classic = true
		}
	}
	return h
}
