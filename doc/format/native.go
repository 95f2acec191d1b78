package format

import (
	"errors"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/mapping"
)

// A Native is a [Source] that an agent reads and writes in the file's own notation.
// Going through HTML would lose all that HTML cannot say, and the agent's spelling.
// The one such notation that an op can send is Markdown.
//
// A write takes three calls. Read turns the agent's text into nodes, which an op puts
// into the document like any others. SaveWritten copies the text of those nodes into
// the file. Live, on the file before and after, shows whether anything unsafe came in.
type Native interface {
	Source

	// Excerpt returns the source of the whole sibling blocks in r, less the prefixes of
	// their containers. It reports false for any other range.
	Excerpt(r mapping.Range) (string, bool)
	// Takes reports whether the notation is read at a position in a version of Doc. In a
	// code block, say, it is not.
	Takes(at *doc.Pos) bool
	// Read parses text as it would be read at such a position. others are texts that are
	// written along with it, whose definitions it may use. For blank text it returns nil.
	Read(text string, others []string, at *doc.Pos) (Passage, error)
	// SaveWritten is like Save, for a document that holds content from passages.
	SaveWritten(cur *doc.Node, steps []mapping.Map, written []Written) (saved Native, respelled bool, err error)
	// Live lists, in order, all in the file that a renderer might run or follow.
	Live() []Markup
	// Identity returns what two preserved nodes share if one is a repeat of the other.
	Identity(n *doc.Node) string
}

// ErrActive reports written text that a site's build would run.
var ErrActive = errors.New("active syntax")

// A Passage is text that [Native.Read] has parsed.
type Passage interface {
	// Content returns its blocks. Wherever one of these very nodes is in a saved
	// document, the file gets its text as it was written.
	Content() doc.Fragment
	// Plain reports whether it is one textblock of words, which have no spelling to keep.
	Plain() bool
	// Live is like [Native.Live].
	Live() []Markup
}

// A Written is a passage that has gone into a document.
type Written struct {
	Passage Passage
	// Inline has the ranges, in order, that took the content of its one textblock.
	Inline []mapping.Range
}

// A Markup is a piece of a file's text that is more than prose to some renderer.
type Markup struct {
	Kind MarkupKind
	Name string // what a message calls it, such as "shortcode"
	Text string
	// Dormant is set if it does nothing where it stands, as in a comment.
	Dormant bool
	// Leaf, if set, is the node whose source Text is. A repeat of it may differ in its fields.
	Leaf *doc.Node
}

// A MarkupKind says how a [Markup] is judged.
type MarkupKind int

const (
	Active       MarkupKind = iota // a build runs it, so it is the owner's
	Hazard                         // it does harm where it stands, and Name says which and what would work
	Unchecked                      // the scan has passed a limit, which Name gives, on this Text
	HTMLTag                        // Text is HTML, which a policy may allow
	LinkAddress                    // Text is where a link leads, which a policy may allow
	ImageAddress                   // the same for an image
	PairStart                      // Text names a pair of tags, of which this may be the first
	PairEnd                        // and this is the second
)

// HTMLPair is the Name of a pair that HTML makes. Its start always needs an end, or it
// would take in the rest of the page. A template's needs one only if some tag ends it.
const HTMLPair = "HTML"
