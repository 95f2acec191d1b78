package markdown_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/markdown"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/mapping"
	"github.com/stet-engine/stet/transform"
	"github.com/stet-engine/stet/transform/command"
)

var (
	seeds = flag.Int("seeds", 1, "runs of ten random edits on each file")
	whole = flag.Bool("whole", false, "leave out no sample to save time")
)

// A spot is a node at a position.
type spot struct {
	*doc.Node
	pos    int
	parent *doc.Node
}

func (s spot) end() int { return s.pos + s.Size() }

// An editRun makes random edits. Each returns a judge of the file before and
// after it, or nil if it found nothing to edit.
type editRun struct {
	*rand.Rand
	*transform.Transform
}

type judge func(before, after string) bool

func (r editRun) pick(accept func(spot) bool) (s spot, ok bool) {
	seen := 0
	r.Doc().Walk(0, r.Doc().Content().Size(), func(n *doc.Node, pos int, parent *doc.Node, _ int) bool {
		if c := (spot{n, pos, parent}); accept(c) {
			if seen++; r.IntN(seen) == 0 {
				s = c
			}
		}
		return n.Type().Name() != "raw_html" // whose edits are not spelled as Markdown
	})
	return s, seen > 0
}

var wordPattern = regexp.MustCompile(`\pL+`)

// word picks a word, in prose or also in code blocks.
func (r editRun) word(code bool) (text spot, from, to int, word string) {
	text, ok := r.pick(func(s spot) bool {
		return s.IsText() && (code || s.parent.Role() != doc.CodeBlock) && wordPattern.MatchString(s.Text())
	})
	if !ok {
		return text, 0, 0, ""
	}
	words := wordPattern.FindAllStringIndex(text.Text(), -1)
	w := words[r.IntN(len(words))]
	word, from = text.Text()[w[0]:w[1]], text.pos+doc.Units(text.Text()[:w[0]])
	return text, from, from + doc.Units(word), word
}

// phrase picks a few words in one block, which may cross marks but no preserved leaf.
func (r editRun) phrase() (from, to int, ok bool) {
	_, from, to, word := r.word(false)
	at, _ := r.Doc().Resolve(from)
	for end := min(to+r.IntN(30), at.End(at.Depth())); word != "" && end > to; end-- {
		if slice, err := r.Doc().Slice(from, end); err == nil && !preserves(slice.Content) && !strings.HasSuffix(slice.Content.PlainText(), " ") {
			if next, _ := r.Doc().Resolve(end); next.NodeAfter() == nil || strings.HasPrefix(next.NodeAfter().Text(), " ") {
				return from, end, true
			}
		}
	}
	return from, to, word != ""
}

func preserves(f doc.Fragment) (found bool) {
	f.Walk(0, f.Size(), func(n *doc.Node, _ int, _ *doc.Node, _ int) bool {
		found = found || n.Type().Keep() != ""
		return true
	})
	return found
}

func isBlock(s spot) bool {
	return s.Type().IsBlock() && !strings.HasPrefix(s.Type().Name(), "table_") && !strings.HasPrefix(s.parent.Type().Name(), "table_") &&
		s.Role() != doc.ListItem && s.Type().Keep() == "" && s.Role() != doc.Wrapper
}

// changed returns what is left of two lists without their common start and end.
func changed[T comparable](a, b []T) (removed, added []T) {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return a, b
}

func linesOf(s string) []string { return strings.Split(s, "\n") }

var linePrefix = regexp.MustCompile(`(?m)^(?:\x{FEFF}|[ \t>]|(?:[-+*]|\d+[.)]|#+)(?:[ \t]|\r?$)|\[[ xX]\] |\[\^[^]]+\]:|<!-- -->|\{/\* \*/\})*`)

// cores returns the lines of s that have content, without their prefixes.
func cores(s string) []string {
	return strings.FieldsFunc(linePrefix.ReplaceAllString(s, ""), func(r rune) bool { return r == '\n' || r == '\r' })
}

// onlyAdds judges that every old line is still there, in one piece around the new ones.
func onlyAdds(before, after string) bool {
	removed, _ := changed(linesOf(before), linesOf(after))
	lost, _ := changed(cores(before), cores(after))
	// A marker, or the lack of a last line end, may pass from one line to another.
	return len(lost) == 0 && len(cores(strings.Join(removed, "\n"))) <= 1
}

func onlyRemoves(before, after string) bool { return onlyAdds(after, before) }

func sameCores(before, after string) bool {
	return slices.Equal(slices.Sorted(slices.Values(cores(before))), slices.Sorted(slices.Values(cores(after))))
}

func (r editRun) replaceWord() judge {
	text, from, to, word := r.word(true)
	if word == "" || r.ReplaceWith(from, to, doc.NewFragment(text.Schema().Text("zqxj", text.Marks()))) != nil {
		return nil
	}
	return func(before, after string) bool {
		removed, added := changed([]byte(before), []byte(after))
		if strings.Contains(word, string(removed)) && strings.Contains("zqxj", string(added)) {
			return true
		}
		// A link whose text was its label keeps that as a label.
		return len(added) <= len(removed)+len(text.parent.Content().PlainText())+40 && strings.Contains(string(added), "][")
	}
}

var payloads = []string{"new words", "a*b*c", "# 1. [x]", "`", "<b>x</b> &amp;", "", "- __y__", "a | b \\", "$a$ ~~z~~"}

func (r editRun) replacePhrase() judge {
	from, to, ok := r.phrase()
	at, _ := r.Doc().Resolve(from)
	payload := payloads[r.IntN(len(payloads))]
	if !ok {
		return nil
	}
	marks := at.NodeAfter().Marks()
	r.Doc().Walk(from, to, func(n *doc.Node, _ int, _ *doc.Node, _ int) bool {
		if n.Type().IsInline() {
			marks = marks.Filter(n.Marks().Has)
		}
		return true
	})
	if r.ReplaceWith(from, to, doc.NewFragment(r.Doc().Schema().Text(payload, marks))) != nil {
		return nil
	}
	return func(before, after string) bool {
		removed, added := changed(strings.Fields(before), strings.Fields(after))
		lost, _ := changed(cores(before), cores(after))
		return len(lost) <= 2+(to-from)/8 && len(removed) <= to-from+8 && len(added) <= 12
	}
}

func (r editRun) format() judge {
	from, to, ok := r.phrase()
	roles := []doc.Role{doc.Strong, doc.Emphasis, doc.Strike, doc.Code, doc.Link}
	mark, _ := r.Doc().Schema().MarkFor(roles[r.IntN(len(roles))]).New(doc.Attrs{}.With("href", "/zq"))
	if !ok || command.ToggleMark(r.Transform, mapping.Range{From: from, To: to}, mark, command.ToggleOptions{}) != nil {
		return nil
	}
	syntax := regexp.MustCompile("\\]\\([^)]*\\)|\\]\\[[^]]*\\]|[][*_~`\\\\<> ]|&\\w+;|&")
	return func(before, after string) bool {
		lost, made := changed(cores(before), cores(after))
		return len(lost) <= 2+(to-from)/8 &&
			syntax.ReplaceAllString(strings.Join(lost, "\n"), "") == syntax.ReplaceAllString(strings.Join(made, "\n"), "")
	}
}

func (r editRun) insertBlock() judge {
	blocks := []string{"New text.", "## New", "- one\n- two", "1. one", "> quoted", "```go\nx\n\ny\n```", "***", "a|b\n-|-\nc|d"}
	s, ok := r.pick(isBlock)
	content := parse(blocks[r.IntN(len(blocks))]).Content()
	if !ok || r.Insert([]int{s.pos, s.end()}[r.IntN(2)], content) != nil {
		return nil
	}
	return onlyAdds
}

func (r editRun) insertPart() judge {
	s, ok := r.pick(func(s spot) bool { return s.Role() == doc.ListItem || s.Role() == doc.TableRow })
	if !ok {
		return nil
	}
	text := parse("new part").Content()
	part := parse("- new part").Content().First().Content().First()
	if s.Role() == doc.TableRow {
		cells := s.Content().Nodes()
		for i, cell := range cells {
			cells[i], _ = s.Schema().NodeFor(doc.TableCell).New(cell.Attrs(), text, doc.MarkSet{})
		}
		part = s.WithContent(doc.NewFragment(cells...))
	}
	if r.Insert(s.end(), doc.NewFragment(part)) != nil {
		return nil
	}
	return onlyAdds
}

// removable reports whether s can go, leaving its parent with other content.
func removable(s spot) bool {
	return (isBlock(s) || s.Role() == doc.ListItem || s.Role() == doc.TableRow && s.Content().First().Role() == doc.TableCell) &&
		s.parent.Content().Len() > 1
}

func (r editRun) remove() judge {
	s, ok := r.pick(func(s spot) bool { return removable(s) && !preserves(s.Content()) })
	if !ok || r.Delete(s.pos, s.end()) != nil {
		return nil
	}
	return onlyRemoves
}

func (r editRun) move() judge {
	s, ok := r.pick(removable)
	if !ok || r.Delete(s.pos, s.end()) != nil {
		return nil
	}
	to, ok := r.pick(func(t spot) bool {
		return isBlock(s) && isBlock(t) || s.Type() == t.Type() && (s.Role() == doc.ListItem || s.parent.Content().First() == t.parent.Content().First())
	})
	if !ok || r.Insert(to.end(), doc.NewFragment(s.Node)) != nil {
		return nil
	}
	return sameCores
}

func (r editRun) restructure() judge {
	s, ok := r.pick(func(s spot) bool { return s.Role() == doc.Paragraph && isBlock(s) && s.Content().Size() > 0 })
	if !ok {
		return nil
	}
	at, schema := mapping.Range{From: s.pos + 1, To: s.end() - 1}, s.Schema()
	wrapper := func(role doc.Role) transform.Markup { return transform.Markup{Type: schema.NodeFor(role)} }
	commands := []func() error{
		func() error { return command.WrapIn(r.Transform, at, wrapper(doc.Blockquote)) },
		func() error { return command.WrapInList(r.Transform, at, wrapper(doc.BulletList)) },
		func() error { return command.WrapInList(r.Transform, at, wrapper(doc.OrderedList)) },
		func() error { return command.Lift(r.Transform, at) },
		func() error { return command.LiftListItem(r.Transform, at, schema.NodeFor(doc.ListItem)) },
		func() error { return command.SinkListItem(r.Transform, at, schema.NodeFor(doc.ListItem)) },
	}
	if commands[r.IntN(len(commands))]() != nil {
		return nil
	}
	return func(before, after string) bool { return slices.Equal(cores(before), cores(after)) }
}

type score struct{ edits, exact, refused int }

// editRandomly makes runs of ten edits to each sample. It fails if a save means
// something else than the document, and passes each edit that changed more bytes
// than it says to silent.
func editRandomly(t *testing.T, samples []sample, runs int, silent func(format string, args ...any)) (words, all score) {
	edits := []func(editRun) judge{
		editRun.replaceWord, editRun.replaceWord, editRun.replacePhrase, editRun.format, editRun.insertBlock,
		editRun.insertPart, editRun.remove, editRun.move, editRun.restructure,
	}
	for i, s := range samples {
		for seed := range runs {
			random := rand.New(rand.NewPCG(uint64(i), uint64(seed)))
			forms := variants(s.Markdown)
			before := forms[random.IntN(len(forms))]
			source := openIn(t, s.Dialect, before)
			cur := source.Doc()
			for n, tries := 0, 0; n < 10 && tries < 30; tries++ {
				kind, r := random.IntN(len(edits)), editRun{random, transform.New(cur)}
				judge := edits[kind](r)
				if judge == nil || !r.Changed() {
					continue
				}
				n++
				if n <= 3 { // later, the edits are all over the file
					markdown.CheckStretch(t, source, r.Doc())
				}
				data, respelled, err := saveBytes(source, r.Doc())
				after, got := string(data), score{edits: 1}
				removed, added := changed(linesOf(before), linesOf(after))
				what := fmt.Sprintf("%s, seed %d, edit %d of kind %d:\n%.500q\n%.500q", s.Name, seed, n, kind, strings.Join(removed, "\n"), strings.Join(added, "\n"))
				if len(before) < 200 {
					what += fmt.Sprintf("\nin %q\nof %q\nto %v", before, s.Markdown, r.Doc())
				}
				switch {
				case err != nil:
					got.refused = 1
					t.Logf("refused: %v\n%s", err, what)
				case outline(openIn(t, s.Dialect, after).Doc()) != outline(r.Doc()):
					t.Errorf("another meaning: %s", what)
				case respelled:
					t.Logf("respelled: %s", what)
				case judge(before, after):
					got.exact = 1
				default:
					silent("silent change: %s", what)
				}
				if all.add(got); kind < 2 {
					words.add(got)
				}
				if err == nil {
					cur, before = r.Doc(), after
				}
				if respelled { // start again, so that the next edit is judged alone
					source = openIn(t, s.Dialect, after)
					cur = source.Doc()
				}
			}
		}
	}
	t.Logf("words %+v, all %+v", words, all)
	return words, all
}

func (s *score) add(o score) {
	s.edits, s.exact, s.refused = s.edits+o.edits, s.exact+o.exact, s.refused+o.refused
}

func TestRandomEditsToRealFiles(t *testing.T) {
	files := slices.DeleteFunc(realFiles(t), func(s sample) bool { return !*whole && len(s.Markdown) > 20_000 })
	words, all := editRandomly(t, files, *seeds, t.Errorf)
	if 1000*words.exact < 999*words.edits || 100*all.exact < 98*all.edits || 200*all.refused > all.edits {
		t.Errorf("words %+v, all %+v; want 99.9%% and 98%% exact, and at most 0.5%% refused", words, all)
	}
}

// The examples are made to be hard, and the judges go by the look of lines, so
// only meaning and refusals count here.
func TestRandomEditsToSpecExamples(t *testing.T) {
	if _, all := editRandomly(t, everyNth(specExamples(t), 4), *seeds, t.Logf); 200*all.refused > all.edits {
		t.Errorf("%+v; want at most 0.5%% refused", all)
	}
}

// everyNth thins samples out, so that the tests stay quick.
func everyNth(samples []sample, n int) (some []sample) {
	for i, s := range samples {
		if *whole || i%n == 0 {
			some = append(some, s)
		}
	}
	return some
}

func parse(src string) *doc.Node {
	d, err := markdown.Parse(src, limit.Limits{})
	if err != nil {
		panic(err)
	}
	return d
}
