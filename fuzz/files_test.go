package fuzz

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/stet-engine/stet/doc"
)

func FuzzFiles(f *testing.F) {
	addScripts(f, 100, htmlFile, markdownFile)
	f.Fuzz(func(t *testing.T, kind uint8, src string, script []byte) { fuzzFiles(t, kind, src, script) })
}

func fuzzFiles(t testing.TB, kind uint8, src string, script []byte) {
	c := decode(script)
	if kind%kinds == openLeaf {
		kind = markdownFile
	}
	src = c.asSaved(c.document(kind, src).text)
	newSession(t, document{kind, src}).checkFileEdits(c, src)
}

// asSaved picks one of the ways in which people's programs save src.
func (c *choices) asSaved(src string) string {
	return pick(c, src, src, src, "\uFEFF"+src, strings.ReplaceAll(src, "\n", "\r\n"), strings.TrimRight(src, "\r\n"))
}

// checkFileEdits edits the file, which holds src, until the script ends, and then undoes it all.
func (s *session) checkFileEdits(c *choices, src string) {
	for c.more() && s.editor.Doc().Size() < 2*maxSource {
		before := stateOf(s.editor)
		switch c.below(8) {
		case 0, 1:
			s.replaceWord(c)
		case 2:
			s.personEdits(c)
			s.checkOtherBytes(before, true)
		case 3:
			if c.oneIn(2) {
				s.personSaves(c)
			} else {
				s.Logf("undo: %v", s.editor.Undo())
			}
		default:
			s.checkOtherBytes(before, s.edit(s.op(c))["respelled"] == true)
		}
		if s.editor.Revision() != before.revision {
			s.Logf("the file is %q", s.editor.Bytes())
			s.checkMeaning()
		}
	}
	for s.editor.Undo() == nil {
	}
	if got := string(s.editor.Bytes()); got != src {
		s.Fatalf("with every edit undone, the file is %q", got)
	}
}

// A landmark is a word that occurs once in a file's bytes and once in its document.
// It ties a position to an offset, with no help from the saver.
type landmark struct {
	word        string
	pos, offset int
}

var (
	wordPattern = regexp.MustCompile(`[A-Za-z]{3,}`)
	blockID     = regexp.MustCompile(`^\s*(\{[#.:].*\}|\^\S+)$`)
)

func landmarks(s state) (list []landmark) {
	all := tokens(s.doc)
	flat := make([]byte, len(all)) // a byte for each position
	for i, tok := range all {
		flat[i] = byte(min(tok.unit, 0x7F))
	}
	text, withMarkup := s.doc.Content().PlainText(), string(s.doc.AppendJSON(nil))
	for _, at := range wordPattern.FindAllIndex(flat, -1) {
		word := string(flat[at[0]:at[1]])
		once := func(s string) bool {
			return strings.Contains(s, word) && strings.Index(s, word) == strings.LastIndex(s, word)
		}
		if all[at[0]].node == all[at[1]-1].node && once(text) && once(withMarkup) && once(s.data) {
			list = append(list, landmark{word, at[0], strings.Index(s.data, word)})
		}
	}
	return list
}

// replaceWord replaces a landmark by another word, for which the right bytes are plain.
func (s *session) replaceWord(c *choices) {
	before := stateOf(s.editor)
	mark := pick(c, landmarks(before)...)
	result := s.edit(object{"op": "replace", "text": mark.word, "html": "Zq"})
	want := strings.Replace(before.data, mark.word, "Zq", 1)
	if got := string(s.editor.Bytes()); result["ok"] == true && got != want {
		// Where the plain bytes would mean something else, others are in order.
		if e, err := s.openLike(want); err == nil && e.Doc().Equal(s.reopened()) && result["respelled"] != true {
			s.Fatalf("replacing a word changed other bytes\n got %q\nwant %q", got, want)
		}
	}
	s.checkOtherBytes(before, result["respelled"] == true)
}

// changed returns the range of a outside which b is the same. Where a repeat leaves
// that open, it covers every reading.
func changed(a, b []token) (from, to int) {
	head, tail := 0, 0
	for head < min(len(a), len(b)) && a[head].same(b[head]) {
		head++
	}
	for tail < min(len(a), len(b)) && a[len(a)-1-tail].same(b[len(b)-1-tail]) {
		tail++
	}
	overlap := max(head+tail-min(len(a), len(b)), 0)
	return head - overlap, len(a) - tail + overlap
}

// checkOtherBytes checks that a change left alone all bytes up to the last landmark
// before the top-level blocks that it touched, and from the first one after them.
// A change that owns up to respelling may also reach a block on either side, and
// any block where a formatting tag is left open across blocks.
func (s *session) checkOtherBytes(before state, respelled bool) {
	after := stateOf(s.editor)
	if after.doc.Equal(before.doc) && after.data != before.data && !respelled {
		s.Fatalf("the document is the same, and the file changed from %q to %q", before.data, after.data)
	}
	from, to := changed(tokens(before.doc), tokens(after.doc))
	blocks := before.doc.Content()
	i, _ := blocks.Find(from)
	j, start := blocks.Find(to)
	if start < to {
		j++
	}
	if respelled {
		i, j = max(i-1, 0), min(j+1, blocks.Len())
		if s.kind == htmlFile && unbalanced(before.data) {
			return
		}
	}
	from, to = blocks.Offset(i), blocks.Offset(j)
	if s.kind == htmlFile && reordered(before.data) {
		return
	}
	for _, m := range landmarks(before) {
		head, tail := before.data[:m.offset+len(m.word)], before.data[m.offset:]
		if m.pos < from && !strings.HasPrefix(after.data, head) || m.pos >= to && !strings.HasSuffix(after.data, tail) {
			// The document's word may be spelled in parts, while markup has it whole.
			if e, err := s.openLike(strings.Replace(before.data, m.word, m.word+"x", 1)); err == nil && len(e.Find(m.word+"x")) == 0 {
				continue
			}
			s.Fatalf("bytes beyond the landmark %q changed\nfrom %q\n  to %q", m.word, before.data, after.data)
		}
	}
}

var startsInTable = regexp.MustCompile(`(?i)^(\x{FEFF}|\s|</[^>]*>|<!--.*?-->|\{[{%].*?[%}]\}|<\?.*?\?>|\[gallery\])*<(t[rdh]|thead|tbody|tfoot|caption|col|colgroup)[\s/>]`)

// reordered reports whether a parser moves something out of a table, in front of it.
func reordered(page string) bool {
	if startsInTable.MatchString(page) {
		page = "<table>" + page
	}
	var marked strings.Builder
	for z := html.NewTokenizer(strings.NewReader(page)); z.Next() != html.ErrorToken; {
		raw := string(z.Raw())
		if tag := z.Token(); tag.Data == "table" && (tag.Type == html.StartTagToken || tag.Type == html.SelfClosingTagToken) {
			raw = "<table mark>"
			marked.WriteString("<!--mark-->")
		}
		marked.WriteString(raw)
	}
	root, err := html.Parse(strings.NewReader(marked.String()))
	if err != nil {
		return false
	}
	for n := range root.Descendants() {
		if n.Data == "table" && len(n.Attr) > 0 && (n.PrevSibling == nil || n.PrevSibling.Type != html.CommentNode) {
			return true
		}
	}
	return false
}

// unbalanced reports whether some formatting element of a page does not end where
// it should: before its parent does, and before the next block starts.
func unbalanced(page string) bool {
	var open []string
	for z := html.NewTokenizer(strings.NewReader(page)); z.Next() != html.ErrorToken; {
		tag := z.Token()
		switch formatting := slices.Contains(strings.Fields("a b big code em font i nobr s small strike strong tt u"), tag.Data); {
		case tag.Type != html.StartTagToken && tag.Type != html.EndTagToken && tag.Type != html.SelfClosingTagToken:
		case formatting && tag.Type != html.EndTagToken:
			open = append(open, tag.Data)
		case formatting && len(open) > 0 && open[len(open)-1] == tag.Data:
			open = open[:len(open)-1]
		case formatting, len(open) > 0 && !slices.Contains([]string{"br", "img", "span", "sub", "sup"}, tag.Data):
			return true
		}
	}
	return len(open) > 0
}

// checkMeaning checks that the file reads as the edited document.
func (s *session) checkMeaning() {
	want, got := s.editor.Doc(), s.reopened()
	a, b := glyphs(want), glyphs(got)
	for i := range max(len(a), len(b)) {
		if i >= min(len(a), len(b)) || !a[i].readsAs(b[i]) {
			s.Fatalf("the file reads as another document, from %v\n got %v\nwant %v", a[min(i, len(a)):min(i+1, len(a))], got, want)
		}
	}
	squeeze := func(d *doc.Node) string {
		// A Markdown block's "{#id}" or "^id" has a place only at the end of some blocks.
		list := slices.DeleteFunc(preserved(d), func(s string) bool { return blockID.MatchString(s) || footnoteRef.MatchString(s) })
		return strings.Join(strings.Fields(strings.Join(list, "")), "")
	}
	if squeeze(want) != squeeze(got) {
		s.Fatalf("the file has the preserved markup %q, not %q", preserved(got), preserved(want))
	}
}
