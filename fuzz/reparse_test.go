package fuzz

import (
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stet-engine/stet/doc/markdown"
	"github.com/stet-engine/stet/internal/testenv"
	"github.com/stet-engine/stet/limit"
)

// reachingPieces are Markdown that can change how other lines are read, and some prose.
var reachingPieces = []string{
	"word", "\n\nSome *prose*.\n\n", "\n\n# Title\n\n", "\n", "\n\n", " ", "    ", "\t", "\r\n", "\uFEFF", "_a_", "__b__", "  \n",
	"```", "~~~", "```{note}", "```{include} a", "`", "- ", "1. ", "- [ ] ", "> ", ">", "> > > > ", "> [!NOTE]", "===", "---", "+++", "k: v",
	"| a | b |\n|---|---|", "|", "Table: c", "+--+", ": def", ":field: x", "^id1a", "{: .c }", "(l)=",
	"[a]", "[a]: /u", "[A]: /v 't'", "[a]: {{< r x >}}", "\"t\"", "[^n]", "[^n]: note", "*[A]: b",
	"$$", `\[`, `\]`, `\begin{a}`, `\end{a}`, "%%", ":::tip", ":::", "::::", "/// tip", "///", "!!! note", "--8<--",
	"<div>", "</div>", "<div markdown>", "<p markdown>", "<div a=\"", "\">", "<!--", "-->", "<pre>", "</pre>", "<script>", `<a id="a"></a>`,
	"<Tab>", "</Tab>", "<Tab a={", "{", "}", "{/*", "*/}", "/*", "/**/", "'", "import a from 'a'", "export const a = (", ")", `{"a":1}`,
	"{% if a %}", "{% endif %}", "{% raw %}", "{% highlight c %}", "{% endhighlight %}", "{{ a }}", "{{< a >}}", "{{< /a >}}", "{{<", ">}}",
}

// piece returns one of reachingPieces, often as a line or a block of its own.
func (c *choices) piece() string {
	around := pick(c, "\n\n", "\n\n", "\n", "")
	return around + pick(c, reachingPieces...) + around
}

// revise returns src with one stretch changed.
func (c *choices) revise(src string) string {
	from := c.below(len(src) + 1)
	if c.oneIn(2) {
		from = strings.LastIndexByte(src[:from], '\n') + 1
	}
	to := min(from+pick(c, 0, 0, 1, 3, 12, 60), len(src))
	if to > from && c.oneIn(2) {
		return src[:from] + src[to:]
	}
	return src[:from] + c.piece() + src[to:]
}

// FuzzReparse holds the parse of only what has changed to the parse of the whole file.
func FuzzReparse(f *testing.F) {
	prose := strings.Repeat("Some prose, which is long enough to be looked past. "+strings.Repeat("And so on. ", 8)+"\n\n", 6)
	for i := range 60 {
		f.Add(uint8(i), []string{mixedMarkdown, mixedExtensions, prose}[i%3], seedScript(i))
	}
	f.Fuzz(func(t *testing.T, variant uint8, src string, script []byte) {
		if len(src) > maxSource {
			t.Skip()
		}
		checkReparse(t, variant, src, decode(script))
	})
}

// checkReparse changes src again and again. It returns how often it did, and how often
// the result had blocks of the version before.
func checkReparse(t *testing.T, variant uint8, src string, c *choices) (changes, shortcuts int) {
	dialects := append(markdown.Dialects(), nil)
	dialect := dialects[int(variant)%len(dialects)]
	var lim limit.Limits
	if variant >= 200 {
		lim = limit.Limits{MarkdownNesting: 3, TableCells: 8, LinkDefinitions: 2}
	}
	source, err := dialect.Open([]byte(src), lim)
	if err != nil {
		return 0, 0
	}
	for c.more() {
		next := c.revise(src)
		got, err := source.Reopen([]byte(next))
		want, wantErr := dialect.Open([]byte(next), lim)
		if fmt.Sprint(err) != fmt.Sprint(wantErr) {
			t.Fatalf("in the dialect %q, from %q to %q: the error is %v, want %v", dialect.Name(), src, next, err, wantErr)
		}
		if err != nil {
			continue
		}
		if fault := sourceDifference(got, want); fault != "" {
			t.Fatalf("in the dialect %q, from %q to %q: %s", dialect.Name(), src, next, fault)
		}
		before, after := source.Doc().Content(), got.Doc().Content()
		if before.First() == after.First() || before.Last() == after.Last() {
			shortcuts++
		}
		src, source, changes = next, got, changes+1
	}
	return changes, shortcuts
}

// sourceDifference describes where two sources differ, or returns "". No method shows
// where each block lies, so it looks at their fields.
func sourceDifference(got, want *markdown.Source) string {
	if !got.Doc().Equal(want.Doc()) {
		return fmt.Sprintf("the document is %v, want %v", got.Doc(), want.Doc())
	}
	a, b := reflect.ValueOf(got).Elem(), reflect.ValueOf(want).Elem()
	for _, name := range []string{"file", "root", "marks", "templated", "mdx", "footnotes"} {
		if path := difference(a.FieldByName(name), b.FieldByName(name)); path != "" {
			return name + path
		}
	}
	if got, want := definitionsOf(a), definitionsOf(b); !slices.Equal(got, want) {
		return fmt.Sprintf("the definitions are %s, want %s", got, want)
	}
	spent := func(source reflect.Value) int64 { return source.FieldByName("cost").FieldByName("spent").Int() }
	if spent(a) < spent(b) {
		return fmt.Sprintf("the cost is put at %d steps, but is %d", spent(a), spent(b))
	}
	return ""
}

func definitionsOf(source reflect.Value) (list []string) {
	for _, d := range source.FieldByName("definitions").Seq2() {
		list = append(list, fmt.Sprint(d.Elem().Elem()))
	}
	slices.Sort(list)
	return list
}

// difference returns the path to the first difference between a and b, or "".
func difference(a, b reflect.Value) string {
	switch a.Kind() {
	case reflect.Pointer:
		if a.IsNil() != b.IsNil() {
			return " is nil in only one"
		}
		if a.IsNil() {
			return ""
		}
		return difference(a.Elem(), b.Elem())
	case reflect.Struct:
		for i := range a.NumField() {
			name, x, y := a.Type().Field(i).Name, a.Field(i), b.Field(i)
			switch name {
			case "node", "raw": // they follow from the document and the text
				x, y = reflect.ValueOf(x.IsZero()), reflect.ValueOf(y.IsZero())
			case "parent":
				x, y = reflect.ValueOf(isChild(a)), reflect.ValueOf(isChild(b))
			}
			if path := difference(x, y); path != "" {
				return "." + name + path
			}
		}
		return ""
	case reflect.Slice:
		if a.Len() != b.Len() {
			return fmt.Sprintf(" has %d items, want %d", a.Len(), b.Len())
		}
		for i := range a.Len() {
			if path := difference(a.Index(i), b.Index(i)); path != "" {
				return fmt.Sprintf("[%d]%s", i, path)
			}
		}
		return ""
	}
	if a.Comparable() && a.Equal(b) || fmt.Sprint(a) == fmt.Sprint(b) {
		return ""
	}
	return fmt.Sprintf(" is %v, want %v", a, b)
}

// isChild reports whether a block is where its parent and its index say.
func isChild(block reflect.Value) bool {
	parent, index := block.FieldByName("parent"), int(block.FieldByName("index").Int())
	if parent.IsNil() {
		return false
	}
	kids := parent.Elem().FieldByName("kids")
	return index < kids.Len() && kids.Index(index).Pointer() == block.Addr().Pointer()
}

func randomChoices(r *rand.Rand, size int) *choices {
	script := make([]byte, size)
	for i := range script {
		script[i] = byte(r.Uint32())
	}
	return &choices{script}
}

// TestReparse tries pieces that are far apart, which a fuzzer is slow to find, and real pages.
func TestReparse(t *testing.T) {
	run := func(t *testing.T, trials int, source func(r *rand.Rand) string) {
		changes, shortcuts := 0, 0
		for trial := range trials {
			r := rand.New(rand.NewPCG(uint64(trial), 1))
			n, short := checkReparse(t, uint8(r.Uint32()), source(r), randomChoices(r, 60))
			changes, shortcuts = changes+n, shortcuts+short
		}
		t.Logf("%d of %d changes took the shortcut", shortcuts, changes)
		if shortcuts < changes/3 {
			t.Error("that is too few")
		}
	}
	t.Run("pieces", func(t *testing.T) {
		run(t, 600, func(r *rand.Rand) (src string) {
			for c := randomChoices(r, 24); c.more(); {
				src += c.piece() + pick(c, "", "\n\nProse.\n\nMore.\n\n", "\n\n"+strings.Repeat("Long prose. ", 60)+"\n\nMore.\n\n")
			}
			return src
		})
	})
	t.Run("pages", func(t *testing.T) {
		paths := testenv.Files(t, "corpus/markdown/*")
		run(t, 40, func(r *rand.Rand) string {
			data, err := os.ReadFile(paths[r.IntN(len(paths))])
			if err != nil {
				t.Fatal(err)
			}
			return string(data[:min(len(data), 12<<10)])
		})
	})
}
