package prefilter_test

import (
	"testing"

	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/internal/prefilter"
)

// FuzzPrefilter, in package fuzz, checks that the filter never misses. This checks that it is of use.
func TestPassesOverFilesThatCannotMatch(t *testing.T) {
	for _, c := range []struct {
		target editor.Target
		with   string
		others []string
	}{
		{editor.Target{Text: "Acme Cloud"}, "[AC**ME**](/about)\nclo&#117;d",
			[]string{"", "An acne cream &amp; more.", "Cloud, by Acme", "Acme is a cloud", "<p>Acme<p>A cloud", "[Acme] has a {big} cloud", "&#66;cme cloud"}},
		{editor.Target{Text: "быстрая лиса"}, "<b>Быстрая</b> лиса", []string{"быстрая рыжая лиса", "quick fox", "caf\xe9"}},
		{editor.Target{Text: "日本語"}, "日<ruby>本</ruby>&#35486;", []string{"日本の言語"}},
		{editor.Target{Text: `(red|green) apples?`, Regex: true}, "green apple", []string{"red grapes"}},
		{editor.Target{Text: `Acme|Zenith \d+`, Regex: true}, "Zenith 2", []string{"Apex 2"}},
		{editor.Target{Text: "http://www.example.com", In: editor.InAddresses}, "www.example.com", []string{"http://www.example.org"}},
	} {
		q, err := c.target.Query()
		if err != nil {
			t.Fatal(err)
		}
		filter := prefilter.New(q, c.target.In)
		if !filter.MayMatch([]byte(c.with)) {
			t.Errorf("%q cannot match in %q", c.target.Text, c.with)
		}
		for _, text := range c.others {
			if filter.MayMatch([]byte(text)) {
				t.Errorf("%q may match in %q", c.target.Text, text)
			}
		}
	}
}
