package prefilter_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/internal/prefilter"
)

func TestPassesOverFilesThatCannotMatch(t *testing.T) {
	for _, text := range []string{"", "An acne cream &amp; more.", "Cloud, by Acme", "ac mes cloud"} {
		if prefilter.New("Acme Cloud").MayMatch([]byte(text)) {
			t.Errorf("%q may match", text)
		}
	}
}

// neverMisses checks the filter against a search for stretches of the text that a reader sees.
func neverMisses(t *testing.T, data string) {
	for _, name := range []string{"a.md", "a.html"} {
		e, err := editor.OpenBytes(name, []byte(data), editor.Options{})
		if err != nil {
			continue
		}
		seen := []rune(e.Doc().Content().PlainText())
		for i := range min(len(seen), 100) {
			text := strings.ToUpper(string(seen[i:min(i+2+i%9, len(seen))]))
			for range e.Doc().Search(doc.Query{Text: text, IgnoreCase: true, Similar: true}, 0) {
				if !prefilter.New(text).MayMatch([]byte(data)) {
					t.Fatalf("%q is found in %s, but not by the filter: %q", text, name, data)
				}
			}
		}
	}
}

func FuzzNeverMisses(f *testing.F) {
	pieces := strings.Split("ac|me|k|is|7| |\n|**|*|`|` | `|[|](u)|<b>|</b>|<!-- x -->|&#65;|&#x62|&shy;|&shy|&amp;|&fjlig;|&eacute;|\u00ad|é|e\u0301|\u212a|ſ|İ|\\_|[[|]]|<table>|<td>|日", "|")
	random := rand.New(rand.NewPCG(1, 2))
	for range 400 {
		var data string
		for range 14 {
			data += pieces[random.IntN(len(pieces))]
		}
		f.Add(data)
	}
	f.Add("\xff\xfea\x00c\x00m\x00e\x00")
	f.Fuzz(neverMisses)
}
