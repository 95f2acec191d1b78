package fuzz

import (
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/markdown"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/internal/prefilter"
	"github.com/stet-engine/stet/internal/sibling"
	"github.com/stet-engine/stet/internal/testenv"
)

// wordSplitters is syntax that can stand within a word, or spell a part of one.
var wordSplitters = []string{
	" ", "\n", "\r\n", "\n> ", "\n\n", "\n    ", "\\\n", "**", "*", "~~", "==", "`", "` ", "\\_", "\\n", "\x00", "\xe9",
	"[", "]", "](u)", "](u 'a) t')", "][r]", "[r]: u\\_v 't&#105;'\n", "[](u)", "![", "[^n]", "^[n]", "[[p|", "]]", "www.a.bc", "<a@b.cd>",
	"<b>", "</b>", "<a title='x>y' href='u%41 é'>", "</a>", "<br>", "<wbr>", "<!-- x -->", "<script>x</script>", "<pre>", "<table>", "<td>", "</td>", "<img alt='a&#98;\nc'>",
	"{.c}", "]{.c}", "{: #i}", "{ref}`", " <t>`", "%%c%%", "{{ x }}", "{# x #}", "{/* x */}", "{{< x >}}", "$x$", ":n[", ":smile:", " ^id", "\n% c\n", "\n!!! note \"",
	"&#65;", "&#x62", "&shy;", "&shy", "&amp;", "&fjlig;", "&eacute;", "&eacute", "&#x8A;", "&#26085;",
	"\u00ad", "é", "e\u0301", "\u212a", "ſ", "İ", "ß", "ς", "ᾳ", "日本", "한", "\u1112\u1161", "Жё", "𐐀", "\U0002F800", "\uFA6C", "\U000242EE", "’", "\u00a0",
}

// wholeFiles have what counts only at the start of a file.
var wholeFiles = []string{
	"---\ntitle: \"caf\\u00e9 \\x41cme\\tlong\\\n  er \\U0001F600 day\"\ndescription: >\n  it''s\n  folded\n---\n",
	"+++\ntitle = \"caf\\u00e9 cr\\U000000e8me\"\n+++\n",
	"{\n\"title\": \"caf\\u00e9\\n\\ud801\\udc00 noir\"\n}\n",
	"\xff\xfea\x00c\x00m\x00e\x00\x16\x04",
	"<meta charset=shift_jis><title>a&#98;c</title><p>\x93\xfa\x96\x7b\x83\x41cme",
	"<meta charset=iso-2022-jp><p>ac\x1b$BF|K\\\x1b(Bme",
	"<meta charset=windows-1251><p>\xc6\xb8 acme",
}

// splitWords returns files that have each of wordSplitters, and n that mix them.
func splitWords(random *rand.Rand, n int) []string {
	files := slices.Clone(wholeFiles)
	for _, splitter := range wordSplitters {
		files = append(files, "[on*ly*"+splitter+"one](u)"+splitter+"`word`"+splitter+"here")
	}
	for range n {
		var data strings.Builder
		for range 8 {
			data.WriteString([]string{"ac", "me", "k", "is", "7", ""}[random.IntN(6)] + wordSplitters[random.IntN(len(wordSplitters))])
		}
		files = append(files, data.String()+"end")
	}
	return files
}

// checkPrefilterAs reads data as HTML, as Markdown of no known dialect, or in a dialect, by the number kind.
func checkPrefilterAs(t *testing.T, random *rand.Rand, data []byte, kind int) {
	switch known := markdown.Dialects(); kind % (2 + len(known)) {
	case 0:
		checkPrefilter(t, random, data, "a.html", "")
	case 1:
		checkPrefilter(t, random, data, "a.md", "")
	default:
		checkPrefilter(t, random, data, "a.md", known[kind%(2+len(known))-2].Name())
	}
}

// FuzzPrefilter holds the filter on a file's bytes to a search of the parsed file.
func FuzzPrefilter(f *testing.F) {
	random := rand.New(rand.NewPCG(1, 2))
	for i, data := range splitWords(random, 50) {
		f.Add([]byte(data), uint8(i), random.Uint64())
		f.Add([]byte(data), uint8(i%2), random.Uint64())
	}
	f.Fuzz(func(t *testing.T, data []byte, kind uint8, seed uint64) {
		checkPrefilterAs(t, rand.New(rand.NewPCG(seed, 0)), data[:min(len(data), 2000)], int(kind))
	})
}

func TestPrefilterInEveryDialect(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for _, data := range splitWords(random, 50) {
		for kind := range 2 + len(markdown.Dialects()) {
			checkPrefilterAs(t, random, []byte(data), kind)
		}
	}
}

// Nearly any query passes the filter in a whole page, so this tries paragraphs by themselves.
func TestPrefilterOnRealParagraphs(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, pattern := range []string{"corpus/html/*", "corpus/markdown/*", "corpus/sites/*/*/*.md*"} {
		for _, path := range testenv.Files(t, pattern) {
			data, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			paragraphs := strings.Split(string(data), "\n\n")
			for range 3 {
				text := paragraphs[random.IntN(len(paragraphs))]
				checkPrefilter(t, random, []byte(text[:min(len(text), 2000)]), path, markdown.DetectDialect(path).Name())
			}
		}
	}
}

// checkPrefilter searches a file for stretches of its text, fields, addresses and source.
func checkPrefilter(t *testing.T, random *rand.Rand, data []byte, name, dialect string) {
	e, err := editor.OpenBytes(name, data, editor.Options{Dialect: dialect})
	if err != nil {
		return
	}
	try := func(text string, in editor.In) {
		for _, target := range targetsFor(random, text) {
			q, err := target.Query()
			if err != nil {
				continue
			}
			found := sibling.Of(e).Survey(q, in, 0)
			isFound := found.Count > 0 || found.Elsewhere != editor.Elsewhere{}
			if isFound && !prefilter.New(q, in).MayMatch(data) {
				t.Fatalf("%+v is found in %v of %s (%s), but not by the filter: %q", target, in, name, dialect, data)
			}
		}
	}
	everything := doc.Query{Pattern: regexp.MustCompile(`(?s).+`)}
	for _, in := range []editor.In{editor.InText, editor.InFields, editor.InAddresses} {
		for _, match := range sibling.Of(e).Survey(everything, in, 10).Matches {
			try(match.Text, in)
		}
	}
	try(string(data), editor.InText)
}

// targetsFor returns ways to look for text, and for a stretch of it.
func targetsFor(random *rand.Rand, text string) []editor.Target {
	runes := []rune(text)
	from := random.IntN(len(runes) + 1)
	to := from + random.IntN(len(runes)-from+1)
	stretch := string(runes[from:to])
	before, after := regexp.QuoteMeta(string(runes[:from])), regexp.QuoteMeta(stretch)
	pattern := []string{before + "(never)?" + after, "(never|" + after + ")+", before + "(never)*" + after + "|never", "(never){0,2}" + after, after + "|"}[random.IntN(5)]
	return []editor.Target{
		{Text: text},
		{Text: norm.NFD.String(stretch)},
		{Text: norm.NFC.String(strings.ToUpper(stretch)), IgnoreCase: true},
		{Text: pattern, Regex: true},
		{Text: regexp.QuoteMeta(strings.ToLower(stretch)), Regex: true, IgnoreCase: true},
	}
}
