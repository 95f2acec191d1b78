package htmldoc_test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/htmldoc"
	"github.com/stet-engine/stet/doc/schemas"
	"github.com/stet-engine/stet/internal/testenv"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/mapping"
	"github.com/stet-engine/stet/transform"
	"github.com/stet-engine/stet/transform/command"
)

var (
	editRuns = flag.Int("page.runs", 1, "runs of ten edits on each file in TestMixedEdits")
	editSize = flag.Int("page.size", 60_000, "the largest file that TestMixedEdits edits")
)

func eachPage(t *testing.T, visit func(name string, data []byte)) {
	for _, path := range testenv.Files(t, "corpus/html/*.html") {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		visit(filepath.Base(path), data)
	}
}

func openPage(t testing.TB, data []byte) *htmldoc.Source {
	t.Helper()
	s, err := htmldoc.Open(data, limit.Limits{})
	if err == nil {
		err = s.Doc().Check()
	}
	if err != nil {
		t.Fatalf("opening %.200q: %v", data, err)
	}
	return s
}

var notProse = regexp.MustCompile(`(?s)\A---\n.*?\n---\n|\{\{.*?\}\}|\{%.*?%\}|\[/?(?:vc_|caption|gallery|client|item|audio)[^\]]*\]|\[[a-z_]+ [a-z_]+="[^\]]*\]`)

// readerWords returns the words that a plain parse of src shows in its body.
func readerWords(t *testing.T, src string) (words []string) {
	root, err := html.Parse(strings.NewReader(src))
	if err != nil {
		t.Fatal(err)
	}
	var walk func(n *html.Node)
	walk = func(n *html.Node) {
		if n.Type == html.TextNode {
			words = append(words, strings.Fields(n.Data)...)
		} else if n.Type == html.ElementNode && strings.Contains(" head script style template noscript svg math iframe video audio ", " "+n.Data+" ") {
			return
		}
		for c := range n.ChildNodes() {
			walk(c)
		}
	}
	walk(root)
	return words
}

func TestPagesOpen(t *testing.T) {
	found, total := 0, 0
	eachPage(t, func(name string, data []byte) {
		s := openPage(t, data)
		text := s.Doc().Content().PlainText()
		src := string(data)
		if strings.HasPrefix(name, "template-") || strings.HasPrefix(name, "wp-classic-") {
			src = notProse.ReplaceAllString(src, " ")
		}
		rest := text
		for _, word := range readerWords(t, src) {
			total += len(word)
			if i := strings.Index(rest[:min(len(rest), len(word)+200)], word); i >= 0 {
				found, rest = found+len(word), rest[i+len(word):]
			} else if testing.Verbose() {
				t.Logf("%s: missed %q", name, word)
			}
		}
		if len(data) > 100_000 {
			return
		}
		lf := bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
		variants := [][]byte{data, bytes.ReplaceAll(lf, []byte("\n"), []byte("\r\n")), bytes.TrimRight(data, "\r\n")}
		if utf8.Valid(data) {
			variants = append(variants, append([]byte("\uFEFF"), data...))
		}
		for i, variant := range variants {
			v := openPage(t, variant)
			if out, respelled, err := saveBytes(v, s.Doc()); err != nil || respelled || !bytes.Equal(out, variant) {
				t.Errorf("%s, variant %d: does not save identical (%v)", name, i, err)
			}
		}
		out := htmldoc.Render(s.Doc())
		again, _, err := htmldoc.Parse(schemas.Page(), out, limit.Limits{})
		if err != nil || htmldoc.Render(again) != out {
			t.Errorf("%s: a second round trip changes it (%v)", name, err)
		}
	})
	if t.Logf("%d of %d bytes of visible text found", found, total); float64(found) < 0.995*float64(total) {
		t.Error("less than 99.5% of the visible text is in the documents")
	}
}

// A pageEdit makes one kind of edit near a word. It returns a judge of whether
// a file changed by just that edit, which knows nothing of how files are saved.
type pageEdit func(tr *transform.Transform, at wordAt) (judge func(before, after string) bool, err error)

// A wordAt is a word in a document.
type wordAt struct {
	mapping.Range
	*doc.Pos
	word, fresh string
	other       *doc.Pos // another place
}

var (
	anyTag     = regexp.MustCompile(`<[^<>]*>`)
	addedTags  = regexp.MustCompile(`(?i)</?(?:p|strong|em|b|i|ul|ol|li|blockquote|h\d|tbody)\b[^<>]*>`)
	errNoPlace = errors.New("no place for the edit")
)

// changed returns the parts of a and b between their common ends.
func changed(a, b string) (x, y string) {
	i, j := 0, 0
	for i < min(len(a), len(b)) && a[i] == b[i] {
		i++
	}
	for j < min(len(a), len(b))-i && a[len(a)-1-j] == b[len(b)-1-j] {
		j++
	}
	return a[i : len(a)-j], b[i : len(b)-j]
}

// oneInsertion allows that, and the tags that keep bare text apart from it.
func oneInsertion(before, after string) bool {
	if x, _ := changed(before, after); x == "" {
		return true
	}
	strip := strings.NewReplacer("<p>", "", "</p>", "", "</P>", "").Replace
	x, _ := changed(strip(before), strip(after))
	return x == ""
}

func oneDeletion(before, after string) bool { return oneInsertion(after, before) }

func onlyTags(before, after string) bool {
	return addedTags.ReplaceAllString(before, "") == addedTags.ReplaceAllString(after, "")
}

// sameText allows a code block's tags and line ends to go too.
func sameText(before, after string) bool {
	x, _ := changed(before, after)
	if !strings.HasPrefix(strings.ToLower(x), "pre") {
		return onlyTags(before, after)
	}
	text := func(s string) string { return strings.Join(strings.Fields(anyTag.ReplaceAllString(s, "")), "") }
	return text(before) == text(after)
}

// sameParts reports whether two files have the same tags and words, in any order.
func sameParts(before, after string) bool {
	count := func(s string) map[string]int {
		m := map[string]int{}
		for _, part := range strings.Fields(strings.NewReplacer("<", " <", ">", "> ").Replace(addedTags.ReplaceAllString(s, " "))) {
			m[part]++
		}
		return m
	}
	return maps.Equal(count(before), count(after))
}

func (at wordAt) depthOf(role doc.Role) int {
	for d := at.Depth(); d > 0; d-- {
		if at.Node(d).Role() == role {
			return d
		}
	}
	return 0
}

func runCommand(id, value string, judge func(before, after string) bool) pageEdit {
	return func(tr *transform.Transform, at wordAt) (func(string, string) bool, error) {
		c, _ := command.Default().Lookup(id)
		return judge, c.Run(tr, at.Range, value)
	}
}

// addAfter inserts markup after the node with a role around the word.
func addAfter(role doc.Role, format string) pageEdit {
	return func(tr *transform.Transform, at wordAt) (func(string, string) bool, error) {
		d := at.depthOf(role)
		if d == 0 {
			return nil, errNoPlace
		}
		f, _, err := htmldoc.ParseContent(schemas.Page(), fmt.Sprintf(format, at.fresh), at.Node(d-1).Type(), limit.Limits{})
		return oneInsertion, errors.Join(err, tr.Insert(at.After(d), f))
	}
}

func remove(role doc.Role) pageEdit {
	return func(tr *transform.Transform, at wordAt) (func(string, string) bool, error) {
		d := at.depthOf(role)
		if d == 0 || at.Node(d-1).Content().Len() < 2 {
			return nil, errNoPlace
		}
		return func(before, after string) bool {
			sections := regexp.MustCompile(`(?i)</?t(?:head|body|foot)[^>]*>\s*`)
			return oneDeletion(before, after) || role == doc.TableRow && oneDeletion(sections.ReplaceAllString(before, ""), sections.ReplaceAllString(after, ""))
		}, tr.Delete(at.Before(d), at.After(d))
	}
}

var pageEdits = []struct {
	name string
	make pageEdit
}{
	{"word", func(tr *transform.Transform, at wordAt) (func(string, string) bool, error) {
		n := tr.Doc().NodeAt(at.From)
		return func(before, after string) bool { return strings.Replace(after, at.fresh, at.word, 1) == before },
			tr.ReplaceWith(at.From, at.To, doc.NewFragment(n.Schema().Text(at.fresh, n.Marks())))
	}},
	{"across marks", func(tr *transform.Transform, at wordAt) (func(string, string) bool, error) {
		content := at.Parent().Content()
		i, _ := content.Find(at.ParentOffset())
		if next := content.At(i + 1); next == nil || !next.IsText() {
			return nil, errNoPlace
		}
		to := min(at.Start(at.Depth())+content.Offset(i+1)+3, at.Start(at.Depth())+content.Offset(i+2))
		gone := content.Cut(at.ParentOffset(), to-at.Start(at.Depth())).PlainText()
		return func(before, after string) bool {
			x, _ := changed(anyTag.ReplaceAllString(before, ""), anyTag.ReplaceAllString(after, ""))
			return len(strings.Join(strings.Fields(html.UnescapeString(x)), "")) <= len(gone)+8
		}, tr.ReplaceWith(at.From, to, doc.NewFragment(schemas.Page().Text(at.fresh, doc.MarkSet{})))
	}},
	{"bold", runCommand("bold", "", onlyTags)},
	{"italic", runCommand("italic", "", onlyTags)},
	{"heading", runCommand("blockType", "h2", sameText)},
	{"align", runCommand("alignCenter", "", onlyTags)},
	{"quote", runCommand("blockquote", "", sameParts)},
	{"list", runCommand("bulletList", "", sameParts)},
	{"add block", addAfter(doc.Paragraph, "<p>%s</p>")},
	{"add item", addAfter(doc.ListItem, "<li>%s</li>")},
	{"add row", addAfter(doc.TableRow, "<tr><td>%s</td></tr>")},
	{"delete block", remove(doc.Paragraph)},
	{"delete item", remove(doc.ListItem)},
	{"delete row", remove(doc.TableRow)},
	{"move", func(tr *transform.Transform, at wordAt) (func(string, string) bool, error) {
		d, to := at.Depth(), at.other.After(at.other.Depth())
		if at.Node(d-1).Content().Len() < 2 || at.other.Parent() == at.Parent() {
			return nil, errNoPlace
		}
		from, size := at.Before(d), at.Parent().Size()
		if to < from {
			from += size
		}
		return sameParts, errors.Join(tr.Insert(to, doc.NewFragment(at.Parent())), tr.Delete(from, from+size))
	}},
}

// someWord returns a random word of plain letters in d.
func someWord(r *rand.Rand, d *doc.Node) (wordAt, bool) {
	for range 200 {
		pos, err := d.Resolve(r.IntN(d.Content().Size()))
		if err != nil || !pos.Parent().Type().InlineContent() {
			continue
		}
		i, start := pos.Parent().Content().Find(pos.ParentOffset())
		n := pos.Parent().Content().At(i)
		if n == nil {
			continue
		}
		var words []wordAt
		at := pos.Start(pos.Depth()) + start
		for _, word := range strings.SplitAfter(n.Text(), " ") {
			size := schemas.Page().Text(word+".", doc.MarkSet{}).Size() - 1
			if w := strings.TrimSpace(word); len(w) > 2 && word[0] == w[0] && strings.IndexFunc(w, func(r rune) bool { return r > 'z' || !unicode.IsLetter(r) }) < 0 {
				words = append(words, wordAt{Range: mapping.Range{From: at, To: at + len(w)}, word: w})
			}
			at += size
		}
		if len(words) > 0 {
			w := words[r.IntN(len(words))]
			w.Pos, _ = d.Resolve(w.From)
			return w, true
		}
	}
	return wordAt{}, false
}

func TestMixedEdits(t *testing.T) {
	var all, exact, refused, words, exactWords int
	eachPage(t, func(name string, data []byte) {
		if len(data) > *editSize {
			return
		}
		s := openPage(t, data)
		for run := range *editRuns {
			r := rand.New(rand.NewPCG(uint64(run), uint64(len(data))))
			cur, before := s.Doc(), string(data)
			for done, tries := 0, 0; done < 10 && tries < 100; tries++ {
				at, ok := someWord(r, cur)
				other, _ := someWord(r, cur)
				if !ok || other.Pos == nil {
					break
				}
				at.fresh, at.other = fmt.Sprintf("Qz%dzQ", done), other.Pos
				kind, tr := pageEdits[max(r.IntN(len(pageEdits)+3)-3, 0)], transform.New(cur)
				judge, err := kind.make(tr, at)
				if err != nil || !tr.Changed() {
					continue
				}
				done, all = done+1, all+1
				out, respelled, err := saveBytes(s, tr.Doc())
				where := fmt.Sprintf("%s, run %d, edit %d (%s at %q)", name, run, done, kind.name, at.word)
				if kind.name == "word" {
					words++
				}
				if err != nil {
					refused++
					t.Logf("%s: %v", where, err)
					continue
				}
				x, y := changed(before, string(out))
				switch {
				case judge(before, string(out)), judge(lessMarkers(before), lessMarkers(string(out))):
					if exact++; kind.name == "word" {
						exactWords++
					}
				case respelled:
					t.Logf("%s: respelled %q as %q", where, brief(x), brief(y))
				default:
					t.Errorf("%s: silently changed %q to %q", where, brief(x), brief(y))
				}
				cur, before = tr.Doc(), string(out)
			}
		}
	})
	t.Logf("%d edits: %d exact, %d refused; %d of %d word edits exact", all, exact, refused, exactWords, words)
	if exactWords*1000 < words*999 || exact*100 < all*98 || refused*200 > all || words == 0 {
		t.Error("too few edits are exact, or too many are refused")
	}
}

var marker = regexp.MustCompile(`\s*<!-- /?wp:.*?-->\s*`)

// lessMarkers returns a post without the markers of WordPress, which follow their blocks.
func lessMarkers(post string) string { return marker.ReplaceAllString(post, "") }

// brief returns the two ends of a long s.
func brief(s string) string {
	if len(s) > 160 {
		return s[:80] + "…" + s[len(s)-80:]
	}
	return s
}
