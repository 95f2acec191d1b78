package page

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/diff"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/mapping"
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
	source, err := openText(s, src, lim)
	if err == nil && c != nil {
		source.codec, source.data = c, string(data)
	}
	return source, err
}

func openText(s *doc.Schema, src string, lim limit.Limits) (*Source, error) {
	l := newLoader(s, src, lim)
	l.spans = true
	root, err := l.document()
	if err != nil {
		return nil, err
	}
	root.number(0)
	if l.xml {
		root.walk(func(b *block) { b.emptyTag = b.close.empty() && strings.HasSuffix(b.open.in(src), "/>") })
	}
	return &Source{src: src, lim: lim, root: root, habits: habitsOf(&l.tree, root)}, nil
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

// maxAttempts bounds the ways of writing a document that Save tries.
const maxAttempts = 5

// Save returns the file with the edits that lead from Doc to cur.
//
// The first attempt changes only the bytes of the edits. If that does not read
// back as cur, the next spells out the tags that the source leaves implied near
// the edits, and the later ones write afresh the blocks that still differ.
func (s *Source) Save(cur *doc.Node, steps []mapping.Map) (saved *Source, respelled bool, err error) {
	if cur.Type() != s.Doc().Type() {
		return nil, false, fmt.Errorf("%w: it is not a document in the page schema", doc.ErrUnsavable)
	}
	if cur.Equal(s.Doc()) {
		return s, false, nil
	}
	w := &writer{Source: s, cur: cur, matching: diff.Match(s.Doc(), cur, steps), retry: retry{map[*block]bool{}, map[*doc.Node]bool{}}}
	var wrong mismatches
	for attempt := range maxAttempts {
		var p patches
		w.uses, w.addedTags = map[*block]int{}, false
		w.head(&p)
		w.children(&p, s.root, cur)
		pieces, escaped, err := s.defuse(p.apply(span{0, len(s.src)}))
		if err != nil {
			return nil, false, unsavable(err)
		}
		saved, recoded, err := s.reopen(pieces)
		if err != nil {
			return nil, false, unsavable(err)
		}
		wrong = compare(cur, saved.Doc())
		switch {
		case len(wrong.nodes) == 0:
			if err := w.checkHead(saved); err != nil {
				return nil, false, unsavable(err)
			}
			if attempt == 0 && s.losesBytes(pieces) {
				return nil, false, unsavable(errUndecodable)
			}
			saved, err = s.forOtherReaders(saved, pieces)
			if err != nil {
				return nil, false, unsavable(err)
			}
			return saved, attempt > 0 || w.addedTags || escaped || recoded, nil
		case (saved.codec == nil) != (s.codec == nil) && !isASCII(saved.Bytes()):
			return nil, false, unsavable(errOtherEncoding)
		}
		// The next attempt must do more than this one.
		widened := attempt == 0 && w.spellOut(p)
		if !widened {
			widened = w.rewrite(wrong)
		}
		if !widened {
			break
		}
	}
	return nil, false, wrong.err()
}

func unsavable(cause error) error { return fmt.Errorf("%w: %w", doc.ErrUnsavable, cause) }

var errOtherEncoding = errors.New("the file would be read in another encoding: declare its encoding, or convert it to UTF-8")

var errUndecodable = errors.New("the edit would damage bytes beside it that are not valid in the file's encoding: repair those, or convert the file to UTF-8")

// losesBytes reports whether pieces write U+FFFD, in a file whose undecodable bytes read as that.
func (s *Source) losesBytes(pieces []piece) bool {
	if !slices.ContainsFunc(pieces, func(p piece) bool { return !p.isProse() && strings.Contains(p.text, "\uFFFD") }) {
		return false
	}
	return !utf8.ValidString(s.src) || s.codec != nil && strings.Contains(s.src, "\uFFFD")
}

// reopen returns the file that pieces of s make. recoded is as from encode.
func (s *Source) reopen(pieces []piece) (saved *Source, recoded bool, err error) {
	data, recoded, err := s.encode(pieces)
	if err != nil {
		return nil, false, err
	}
	saved, err = Open(s.Doc().Schema(), data, s.lim)
	return saved, recoded, err
}

// forOtherReaders takes a file that is right in a browser, and the pieces that it
// is made of. It returns one that is also right for what else reads s: WordPress,
// an XML parser, Vue or AngularJS.
func (s *Source) forOtherReaders(saved *Source, pieces []piece) (_ *Source, err error) {
	if s.wordPress {
		saved, err = s.withMarkers(saved, pieces)
		if err != nil {
			return nil, err
		}
	}
	return saved, cmp.Or(s.checkXML(saved.src), s.checkClientTemplate(saved.src))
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
