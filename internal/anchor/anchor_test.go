package anchor_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/htmldoc"
	"github.com/stet-engine/stet/doc/markdown"
	"github.com/stet-engine/stet/internal/anchor"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/mapping"
)

// parse returns the document of Markdown in which "/" ends a block, and the range
// between « and », if there is one. Text that starts with a tag is HTML.
func parse(t testing.TB, text string) (*doc.Node, mapping.Range) {
	t.Helper()
	open := func(text string) *doc.Node {
		if strings.HasPrefix(text, "<") {
			src, err := htmldoc.Open([]byte(text), limit.Limits{})
			if err != nil {
				t.Fatal(err)
			}
			return src.Doc()
		}
		src, err := markdown.Open([]byte(strings.ReplaceAll(text, " / ", "\n\n")), limit.Limits{})
		if err != nil {
			t.Fatal(err)
		}
		return src.Doc()
	}
	var r mapping.Range
	marked := open(text)
	for hit := range marked.Search(doc.Query{Text: "«"}, 0) {
		r.From = hit.From
	}
	for hit := range marked.Search(doc.Query{Text: "»"}, 0) {
		r.To = hit.From - 1
	}
	return open(strings.NewReplacer("«", "", "»", "").Replace(text)), r
}

func table(rows ...string) string {
	return "|" + rows[0] + "|\n|" + strings.Repeat("-|", 1+strings.Count(rows[0], "|")) + "\n|" + strings.Join(rows[1:], "|\n|") + "|"
}

// stored returns a after a round trip through JSON.
func stored(t *testing.T, a *anchor.Anchor) (back *anchor.Anchor) {
	t.Helper()
	data, err := json.Marshal(a)
	if err == nil {
		err = json.Unmarshal(data, &back)
	}
	if err != nil {
		t.Fatal(err)
	}
	return back
}

// A live range and a stored anchor must both go to the marked place, or be gone if none is marked.
func TestPlaces(t *testing.T) {
	const long = "Each invoice is due on its date."
	for name, test := range map[string][2]string{
		"sections swapped":     {"## A / «No.» / ## B / No.", "## B / No. / ## A / «No.»"},
		"section removed":      {"## A / «No.» / ## B / No.", "## B / No."},
		"section renewed":      {"## A / «No.» / ## B / No.", "## C / No. / ## B / No."},
		"outer heading":        {"# X / ## A / «No.» / # Y / ## A / No.", "# Y / ## A / No. / # X / ## A / «No.»"},
		"a new title":          {"# X / ## A / «No.» / ## B / No.", "# Y / ## A / «No.» / ## B / No."},
		"a twin arrives":       {"## A / «" + long + "»", "## B / " + long + " / ## A / «" + long + "»"},
		"a twin is edited":     {"## A / «No way». / ## B / No way.", "## B / No way. / ## A / «No way». Sorry."},
		"edited, and copied":   {"## A / «" + long + "» / ## B", "## A / «" + long + "» Pay. / ## B / " + long},
		"rows sorted":          {table("n|s", "Bo|«due»", "Al|due"), table("n|s", "Al|due", "Bo|«due»")},
		"columns swapped":      {table("n|a|b", "Bo|«x»|x"), table("b|a|n", "x|«x»|Bo")},
		"row renewed":          {table("n|s", "Al|paid", "Bo|«due»"), table("n|s", "Al|paid", "Cy|due")},
		"names come second":    {table("s|n", "paid|Al", "paid|Di", "«due»|Bo"), table("s|n", "paid|Al", "paid|Di", "due|Cy")},
		"a name stays":         {table("n|s", "«Bo»|due"), table("n|s", "«Bo»|paid")},
		"values swapped":       {table("n|a|b", "Bo|«5»|7"), table("n|a|b", "Bo|7|5")},
		"another cell edited":  {table("n|a|b", "Bo|«due»|7"), table("n|a|b", "Bo|«due»|8")},
		"column renewed":       {table("n|a", "Bo|«due»"), table("n|z", "Bo|due")},
		"header renamed":       {table("n|a", "Bo|«"+long+"»"), table("n|z", "Bo|«"+long+"»")},
		"numbered row renewed": {table("#|n|s", "1|Al|paid", "2|Bo|«due»"), table("#|n|s", "1|Al|paid", "2|Cy|due")},
		"rows renumbered":      {table("#|n|s", "1|Al|paid", "2|Bo|«due»"), table("#|n|s", "1|Bo|«due»", "2|Al|paid")},
		"two header rows": {
			"<table><tr><th rowspan=2>n<th colspan=2>A<tr><th>a<th>b<tr><td>Bo<td>«x»<td>x</table>",
			"<table><tr><th rowspan=2>n<th colspan=2>A<tr><th>b<th>a<tr><td>Bo<td>x<td>«x»</table>",
		},
		"a name spans rows": {
			"<table><tr><th>n<th>s<tr><td rowspan=2>Al<td>a<tr><td>«x»<tr><td rowspan=2>Bo<td>a<tr><td>x</table>",
			"<table><tr><th>n<th>s<tr><td rowspan=2>Bo<td>a<tr><td>x<tr><td rowspan=2>Al<td>a<tr><td>«x»</table>",
		},
		"HTML terms swapped": {"<dl><dt>A<dd>«x»<dt>B<dd>x</dl>", "<dl><dt>B<dd>x<dt>A<dd>«x»</dl>"},
		"HTML term renewed":  {"<dl><dt>A<dd>«x»<dt>B<dd>y</dl>", "<dl><dt>B<dd>y<dt>C<dd>x</dl>"},
		"term renewed":       {"A\n:   «x» / B\n:   y", "B\n:   y / C\n:   x"},
		"lines of a block sorted": {
			"Linux: «Not supported.»\nMac: Not supported.\nBSD: Not supported.",
			"BSD: Not supported.\nMac: Not supported.\nLinux: Not supported.",
		},
		"a line of a block removed": {
			"Linux: Not supported.\nMac: «Not supported.»\nBSD: Not supported.",
			"Linux: Not supported.\nBSD: Not supported.",
		},
		"a line of a block edited": {
			"Linux: Not supported.\nMac: «Not supported.»\nBSD: Not supported.",
			"GNU: Not supported.\nMac: «Not supported.»\nBSD: Not supported.",
		},
		"items swapped":        {"- A\n  - «x»\n- B\n  - x", "- B\n  - x\n- A\n  - «x»"},
		"tabs swapped":         {"=== \"A\" /     «x» / === \"B\" /     x", "=== \"B\" /     x / === \"A\" /     «x»"},
		"terms swapped":        {"A\n:   «x» / B\n:   x", "B\n:   x / A\n:   «x»"},
		"item renewed":         {"- Al\n  - paid\n- Bo\n  - «due»", "- Al\n  - paid\n- Cy\n  - due"},
		"parent item edited":   {"- Bo\n  - «" + long + "»", "- Bob\n  - «" + long + "»"},
		"links swapped":        {"[«Get»](a) / [Get](b)", "[Get](b) / [«Get»](a)"},
		"answers follow":       {"Q1 / «Yes» / Q2 / Yes / End", "New / Q1 / «Yes» / Q2 / Yes / Fin"},
		"questions swapped":    {"Q1 / «Yes» / Q2 / Yes / Q3 / Yes", "Q3 / Yes / Q2 / Yes / Q1 / Yes"},
		"equal headings":       {"Intro / ## «Note» / a / ## Note / b", "Intro / ## Note / b / ## Note / a"},
		"one of a run removed": {"A / «x» / x / x / B", "A / x / x / B"},
		"a run is left alone":  {"A / x / «x» / x / B", "New / A / x / «x» / x / B"},
		"heading renamed":      {"## A / «No.» / ## B", "## Z / «No.» / ## B"},
		"unique text moves":    {"## A / «" + long + "» / ## B", "## A / ## B / > «" + long + "»"},
		"a value is given up":  {"## A / «No.» / ## B / Yes.", "## A / Yes. / ## B / No."},
		"split":                {"It is late. Each «invoice» is due on its date.", "It is late. / Each «invoice» is due on its date."},
		"a word grows":         {"Pay within «30» days of receipt.", "Pay within 300 days of receipt."},
		"a phrase by chance":   {"At the end of «the» day we all go home. / B", "B / Read to the end of the book, and then stop."},
		"wide characters":      {"🦊 / 期限は«三十»日です。", "🦊🦊 / 期限は«三十»日です。注意。"},
	} {
		before, r := parse(t, test[0])
		after, want := parse(t, test[1])
		f := anchor.NewFinder(before, after)
		if got, ok := f.Follow(r, mapping.Range{}); ok != (want.To > 0) || ok && got != want {
			t.Errorf("%s: the range is at %v, %v; want %v", name, got, ok, want)
		}
		a := stored(t, f.Before.Describe(r))
		if got, err := f.After.Find(a); (err == nil) != (want.To > 0) || err == nil && got != want {
			t.Errorf("%s: the anchor is at %v, %v; want %v", name, got, err, want)
		}
		if got, err := f.Before.Find(a); err != nil || got != r {
			t.Errorf("%s: with no change the anchor is at %v, %v", name, got, err)
		}
	}
}

// A diff takes two lines of code that were swapped for two labels that were edited.
func TestGuessAmongRepeats(t *testing.T) {
	code := func(first, second string) string {
		const rest = "]\nthe state of the graphics card is %s\nand that is all for this system\n"
		return fmt.Sprintf("```\n["+first+rest+"["+second+rest+"```", "«off»", "off")
	}
	before, r := parse(t, code("linux", "mac"))
	after, guess := parse(t, code("mac", "linux"))
	if got, ok := anchor.NewFinder(before, after).Follow(r, guess); ok {
		t.Errorf("the range is at %v", got)
	}
}

// A point before a heading is at the end of the section above.
func TestPointBeforeHeading(t *testing.T) {
	before, r := parse(t, "## A / a / ## «B» / b")
	a := anchor.NewIndex(before).Beside(r.From-1, mapping.After)
	for text, found := range map[string]bool{"## A / z / ## «B» / b": true, "## C / a / ## «B» / b": false} {
		after, want := parse(t, text)
		if got, err := anchor.NewIndex(after).Find(a); (err == nil) != found || found && got.From != want.From-1 {
			t.Errorf("in %q the point is at %v, %v", text, got, err)
		}
	}
}

// Whatever numbers a record holds, looking for it does no harm.
func TestHostileAnchors(t *testing.T) {
	d, r := parse(t, "é / «é» / é")
	x := anchor.NewIndex(d)
	for _, n := range []int{-1 << 63, -100, -1, 0, 2, 7, 100, 1<<63 - 1} {
		for _, quote := range []string{"", "é", "\x02", "\x03\x02"} {
			a := x.Describe(r)
			a.Offset, a.Nth, a.Quote, a.Rules, a.Rival = n, n, quote, 1<<30-1, n
			if got, ok := x.Trace(a); ok && (got.From < 0 || got.To < got.From || got.To > d.Content().Size()) {
				t.Errorf("%+v is at %v", a, got)
			}
		}
	}
}

// BenchmarkFollow takes 512 ranges through a change to 1 MB of text.
func BenchmarkFollow(b *testing.B) {
	var source strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&source, "## Part %d\n\nNot supported.\n\nParagraph %d says that Acme makes all kinds of things, and goes on to say so at some "+
			"length, as such paragraphs do, until even the most patient reader has had enough.\n\n", i, i)
	}
	text := source.String()
	before, _ := parse(b, text)
	var ranges []mapping.Range
	for _, query := range []string{"Not supported.", "Paragraph"} {
		n := 0
		for hit := range before.Search(doc.Query{Text: query}, 0) {
			if n++; n <= 256 {
				ranges = append(ranges, mapping.Range{From: hit.From, To: hit.To})
			}
		}
	}
	for name, edited := range map[string]string{"one line": "New.\n\n" + text, "every paragraph": strings.ReplaceAll(text, "enough", "plenty")} {
		after, _ := parse(b, edited)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				f := anchor.NewFinder(before, after)
				for _, r := range ranges {
					if _, ok := f.Follow(r, mapping.Range{}); !ok {
						b.Fatalf("%v is gone", r)
					}
				}
			}
		})
	}
}
