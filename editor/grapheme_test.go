package editor_test

import (
	"testing"

	"github.com/stet-engine/stet/editor"
)

func TestTextMatchesWholeGraphemes(t *testing.T) {
	for name, c := range map[string]struct{ in, text, want string }{ // want is "" for no match
		"before an accent":        {"cafe\u0301 noir", "cafe", ""},
		"accent in another mark":  {"cafe<b>\u0301</b>", "cafe", ""},
		"from an accent":          {"cafe\u0301 noir", "\u0301 noir", ""},
		"the whole one is alone":  {"cafe\u0301, cafe", "cafe", "cafe\u0301, X"},
		"composed for decomposed": {"cafe\u0301 noir", "caf\u00e9", "X noir"},
		"across two flags":        {"🇦🇺🇸🇪", "🇺🇸", ""},
		"overlapping a false one": {"🇦🇪🇪🇪", "🇪🇪", "🇦🇪X"},
		"one of a family":         {"👩\u200d👩\u200d👧", "👧", ""},
		"without its skin tone":   {"👍🏽", "👍", ""},
		"a keycap's digit":        {"1\ufe0f\u20e3", "1", ""},
		"before a vowel sign":     {"किताब", "क", ""},
		"between ideographs":      {"東京都", "京", "東X都"},
	} {
		t.Run(name, func(t *testing.T) {
			for _, ignoreCase := range []bool{false, true} {
				e, op := newEditor(t, "<p>"+c.in+"</p>", editor.Options{}), replace(c.text, "X")
				op.Target.IgnoreCase = ignoreCase
				err := edit(e, op)
				if c.want == "" {
					wantError(t, err, editor.ErrNoMatch)
					continue
				}
				must(t, err)
				wantHTML(t, e, "<p>"+c.want+"</p>")
			}
		})
	}
}

// In a Markdown file, text that no reader sees is also looked for as source.
func TestQuotedSourceMatchesWholeGraphemes(t *testing.T) {
	for source, text := range map[string]string{
		"cafe\u0301 noir":   "cafe",
		"**cafe**\u0301":    "**cafe**",
		"🇦🇺🇸🇪":              "🇺🇸",
		"## Good _work_ 👍🏽": "## Good _work_ 👍",
	} {
		e, err := editor.OpenBytes("a.md", []byte(source), editor.Options{})
		must(t, err)
		wantError(t, edit(e, replace(text, "X")), editor.ErrNoMatch)
	}
}

func TestTextSplitsNoConjunct(t *testing.T) {
	e := newEditor(t, "<p>क्षमा</p>", editor.Options{})
	wantError(t, edit(e, replace("षमा", "x")), editor.ErrNoMatch)
	must(t, edit(e, replace("मा", "x")))
	wantHTML(t, e, "<p>क्षx</p>")
}
