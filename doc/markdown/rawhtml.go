package markdown

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/text"
	"golang.org/x/net/html"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/htmldoc"
	"github.com/stet-engine/stet/doc/schemas"
	"github.com/stet-engine/stet/internal/diff"
	"github.com/stet-engine/stet/internal/htmlx"
	"github.com/stet-engine/stet/internal/tagfield"
	"github.com/stet-engine/stet/internal/template"
)

// This file reads and writes the blocks of raw HTML that have text. Package htmldoc does
// the work: each block is opened as a small HTML file, and an edit is saved into that.
// rawnodes.go carries the nodes from the one schema to the other.
//
//	<details>                     raw_html(opening_tag,
//	<summary>Notes</summary>        raw_wrapper(raw_wrapper(raw_paragraph("Notes"))))
//
//	Body.                         paragraph("Body.")
//
//	</details>                    html_block
//
// A blank line ends a block, so an element can start in one and end in another. The tags
// that have no partner in their block are the owner's: the opening_tag stands for them,
// and keeps the block from being deleted. A block with no text is a leaf.

// A rawBlock is a block of raw HTML, opened as a file.
type rawBlock struct {
	liveTags map[string]bool // the template tags in its source
	source   *htmldoc.Source
	origins  map[*doc.Node]*doc.Node // for each block in it, the node of source that it stands for
	elements map[string]doc.Mark     // for the start tag of each span in it, the mark of source
}

// rawHTML fills in k from lines of raw HTML, and reports whether they have text to edit.
func (b *builder) rawHTML(k *block, lines []text.Segment) bool {
	src := b.join(lines)
	isText := utf8.ValidString(src) && !strings.Contains(src, "\x00") // Markdown and HTML read a NUL differently
	if !isText || !startsWithTag.MatchString(src) || !mayHaveText.MatchString(src) {
		return false
	}
	source, err := htmldoc.Open([]byte(bom+src), b.budget.Limits) // the mark overrides any meta tag
	if err != nil || !isEditable(source.Doc()) && !b.isEditableAsSpelled(src) {
		return false
	}
	raw := &rawBlock{map[string]bool{}, source, map[*doc.Node]*doc.Node{}, map[string]doc.Mark{}}
	for tag := range template.All(src) {
		raw.liveTags[tag] = true
	}
	content := raw.fromPage(source.Doc().Content())
	unpaired := unpairedTags(src)
	if slices.ContainsFunc(unpaired, isMalformed) {
		return false
	}
	if len(unpaired) > 0 {
		content = doc.NewFragment(newKept(openingTag, strings.Join(unpaired, ""))).Append(content)
	}
	k.node, k.raw = newNode(rawHTML, content), raw
	k.lines, k.last = b.segments.add(lines...), k.first+len(lines)-1
	return true
}

var (
	// A block that starts with a comment or the like ends with that, and not at a blank line.
	startsWithTag = regexp.MustCompile(`^\s*</?[A-Za-z]`)
	// mayHaveText matches at least all HTML that has text or an image.
	mayHaveText = regexp.MustCompile(`>\s*[^\s<]|(?i:<img)`)
)

var bareTag = regexp.MustCompile(`^</?[a-z][a-z0-9-]*>$`)

// isMalformed reports whether a tag with no attributes is one to HTML, but not to Markdown.
func isMalformed(tag string) bool { return !bareTag.MatchString(tag) }

// isEditable reports whether the page d shows text or an image, and no more of a
// template tag than was read as one. A whole page, with a head, is not.
func isEditable(d *doc.Node) bool {
	shows, foreign := false, is(d.Content().First(), "page_head")
	d.Walk(0, d.Content().Size(), func(n *doc.Node, _ int, _ *doc.Node, _ int) bool {
		shows = shows || n.IsText() || n.Role() == doc.Image
		foreign = foreign || template.Unended(n.Text()) >= 0
		return true
	})
	return shows && !foreign
}

// isEditableAsSpelled is like [isEditable] for the page src with its references left unread,
// since "&#123;&#123;" is text to a site generator.
func (b *builder) isEditableAsSpelled(src string) bool {
	if !strings.Contains(src, "&") {
		return false
	}
	source, err := htmldoc.Open([]byte(bom+visibleReference.ReplaceAllString(src, "x")), b.budget.Limits)
	return err == nil && isEditable(source.Doc())
}

// visibleReference matches the references to ASCII's signs, by number from 33 on or by name.
var visibleReference = regexp.MustCompile(`&(?:#(?:3[3-9]|[4-9]\d|1[0-2]\d)|lt|gt);`)

// unpairedTags returns, with no attributes, the tags of src whose partners it lacks.
func unpairedTags(src string) (tags []string) {
	var open []string
	selfClosed := map[string]bool{} // to HTML these are start tags, so they may have an end tag
	z := html.NewTokenizer(strings.NewReader(src))
	for tt := z.Next(); tt != html.ErrorToken; tt = z.Next() {
		name, _ := z.TagName()
		tag := "<" + string(name) + ">"
		switch {
		case htmlx.IsVoid(string(name)), tag == "<tbody>": // which can be implied
		case tt == html.StartTagToken:
			open = append(open, tag)
		case tt == html.SelfClosingTagToken:
			selfClosed[tag] = true
		case tt == html.EndTagToken:
			i := lastIndex(open, tag)
			switch {
			case i >= 0:
				open = open[:i]
			case selfClosed[tag]:
			case tag == "<tr>" && lastIndex(open, "<table>") >= 0: // it ends an implied row
			default:
				tags = append(tags, "</"+tag[1:])
			}
		}
	}
	return append(tags, open...)
}

// lastIndex looks among the last few of list, so that many stray tags take linear time.
func lastIndex(list []string, s string) int {
	for i := len(list) - 1; i >= max(len(list)-64, 0); i-- {
		if list[i] == s {
			return i
		}
	}
	return -1
}

var (
	errUnpaired  = errors.New("an element of this raw HTML starts or ends in another block, so its tags must stay as they are")
	errTagInCode = errors.New("a site generator runs template tags in code too, so those must stay as they are")
)

// rawHTML writes a block of raw HTML that has changed or is new.
func (w *writer) rawHTML(c child) {
	b := c.base
	if b == nil || b.raw == nil {
		w.respelled = true
		src, err := renderRaw(c.Node)
		w.fail(c.Node, err)
		for line := range strings.SplitSeq(src, "\n") {
			w.newLine(line)
		}
		return
	}
	old := w.join(b.lines)
	src, err := w.saveRaw(b.raw, old, c.Node)
	if err != nil {
		w.fail(c.Node, err)
		return
	}
	lines, done := strings.Split(src, "\n"), 0
	for _, h := range diff.Keys(strings.Split(old, "\n"), lines) {
		w.copyLines(b.parent, b.first+done, b.first+h.A0)
		for i, line := range lines[h.B0:h.B1] {
			if h.A0+i < h.A1 && b.lines[h.A0+i].Padding == 0 {
				w.oldLine(b.parent, b.first+h.A0+i, b.lines[h.A0+i].Start, line, false)
			} else {
				w.newLine(line)
			}
		}
		done = h.A1
	}
	w.copyLines(b.parent, b.first+done, b.last+1)
}

// saveRaw returns old, the source of raw, with the edits that have made it n.
func (w *writer) saveRaw(raw *rawBlock, old string, n *doc.Node) (string, error) {
	page, err := raw.toPage(n)
	if err != nil {
		return "", err
	}
	saved, respelled, err := raw.source.Save(page, nil)
	if err != nil {
		return "", errors.New(strings.TrimPrefix(err.Error(), doc.ErrUnsavable.Error()+": "))
	}
	w.respelled = w.respelled || respelled
	src := strings.TrimPrefix(string(saved.Bytes()), bom)
	if !slices.Equal(unpairedTags(src), unpairedTags(old)) {
		return "", errUnpaired
	}
	src = w.inertAdditions(old, src)
	if !raw.keepsTags(src, n) {
		return "", errTagInCode
	}
	return src, nil
}

// keepsTags reports whether src, the source for n, has no template tag that r lacks, and
// still has those that are leaves of n.
func (r *rawBlock) keepsTags(src string, n *doc.Node) bool {
	for tag := range template.All(src) {
		if tag[0] == '{' && !r.liveTags[tag] {
			return false
		}
	}
	kept := true
	n.Walk(0, n.Content().Size(), func(n *doc.Node, _ int, _ *doc.Node, _ int) bool {
		kept = kept && (!is(n, templateTag) || strings.Contains(src, n.Source()))
		return kept
	})
	return kept
}

// markdownPunctuation is what Pandoc, and Python-Markdown within inline elements, would
// read in the text of raw HTML.
const markdownPunctuation = "\\`*_[]{}$^~@"

// inertAdditions returns src, an edit of the raw HTML old, with references for what has
// been added to its text and could be read as Markdown or end the block.
func (w *writer) inertAdditions(old, src string) string {
	added := make([]bool, len(src))
	for _, h := range diff.Keys([]byte(old), []byte(src)) {
		for i := h.B0; i < h.B1; i++ {
			added[i] = true
		}
	}
	hazardous := hazardousSigns(w.spelling().htmlHazards, src, added)
	inValue := lineEndsInValues(src)
	var out strings.Builder
	z, at := html.NewTokenizer(strings.NewReader(src)), 0
	for tt := z.Next(); tt != html.ErrorToken; tt = z.Next() {
		for end := at + len(z.Raw()); at < end; at++ {
			c := src[at]
			opensBlankLine := c == '\n' && at+1 < len(src) && endsLine(src[at+1:]) && !blankLine.MatchString(old)
			isSign := hazardous[at] || strings.IndexByte(markdownPunctuation, c) >= 0
			inText := tt == html.TextToken && (opensBlankLine || added[at] && isSign)
			if inText || added[at] && inValue[at] {
				fmt.Fprintf(&out, "&#%d;", c)
			} else {
				out.WriteByte(c)
			}
		}
	}
	return out.String() + src[at:]
}

// lineEndsInValues returns the offsets of the line ends in the attributes of src. A tag
// that has one may no longer start a block.
func lineEndsInValues(src string) map[int]bool {
	ends := map[int]bool{}
	for _, tag := range tagfield.Tags(src) {
		for _, v := range tag.Attrs {
			for at := v.From; at < v.To; at++ {
				if src[at] == '\n' {
					ends[at] = true
				}
			}
		}
	}
	return ends
}

// hazardousSigns returns the offsets of the added signs in src that hazards need escaped.
// An escape can make a new match, as when the next two quotes come to pair.
func hazardousSigns(hazards []hazard, src string, added []bool) map[int]bool {
	signs, masked := map[int]bool{}, []byte(src)
	for known := -1; known < len(signs); {
		known = len(signs)
		text := string(masked)
		for _, h := range hazards {
			for _, m := range h.find(atBlockStart, text) {
				for _, offset := range m.targets {
					if added[offset] {
						signs[offset], masked[offset] = true, escapeMask
					}
				}
			}
		}
	}
	return signs
}

// renderRaw returns a block of raw HTML, written afresh.
func renderRaw(n *doc.Node) (string, error) {
	page, err := new(rawBlock).toPage(withBracesHidden(n))
	if err != nil {
		return "", err
	}
	src := strings.ReplaceAll(htmldoc.Render(page), hiddenBrace, "&#123;")
	if is(n.Content().First(), openingTag) {
		strays := ""
		for _, tag := range unpairedTags(n.Content().First().Source()) {
			if strings.HasPrefix(tag, "</") {
				strays += tag
			} else {
				src = strings.TrimSuffix(strings.TrimSuffix(src, "</tbody>"), "</"+tag[1:])
			}
		}
		src = strays + src
	}
	if !strings.HasPrefix(src, "<pre") {
		src = blankLine.ReplaceAllLiteralString(src, "&#10;\n")
	}
	if !startsWithTag.MatchString(src) {
		return src, errors.New("raw HTML must start with a tag")
	}
	// Only alone on its line does the tag of an inline element start a block.
	end := strings.IndexByte(src, '>') + 1
	if !htmlx.IsBlock(tagName(strings.Replace(src[:end], "</", "<", 1))) && !endsLine(src[end:]) {
		src = src[:end] + "\n" + src[end:]
	}
	return src, nil
}

// hiddenBrace, a noncharacter, stands for a brace of text while HTML is written, since that
// would not tell it from the brace of a template tag.
const hiddenBrace = "\uFDD0"

func withBracesHidden(n *doc.Node) *doc.Node {
	if n.IsText() && template.HasOpener(n.Text()) {
		return newText(strings.ReplaceAll(n.Text(), "{", hiddenBrace), n.Marks())
	}
	kids := n.Content().Nodes()
	for i, kid := range kids {
		kids[i] = withBracesHidden(kid)
	}
	return n.WithContent(doc.NewFragment(kids...))
}

// sameRaw reports whether got, read from a file, means want. At least one is a block of
// raw HTML. The other can be markup with no text, which is read as a leaf.
func sameRaw(want, got *doc.Node) bool {
	a, b := asPage(want), asPage(got)
	return a != nil && b != nil && htmldoc.Format().Same(a, b)
}

// asPage returns the page that n stands for, or nil.
func asPage(n *doc.Node) (page *doc.Node) {
	switch {
	case is(n, rawHTML):
		page, _ = new(rawBlock).toPage(n)
	case is(n, htmlBlock), n.Role() == doc.Paragraph && onlyKept(n.Content()):
		page, _, _ = htmldoc.Parse(schemas.Page(), gist(n), unlimited)
	}
	return page
}
