package template_test

import (
	"strings"
	"testing"

	"github.com/stet-engine/stet/internal/template"
)

// checkLens checks measure on cases in which "¦" marks the end of the syntax.
// A case with no such mark starts with none.
func checkLens(t *testing.T, measure func(string) int, cases ...string) {
	t.Helper()
	for _, c := range cases {
		s, want := strings.Replace(c, "¦", "", 1), max(strings.Index(c, "¦"), 0)
		if got := measure(s); got != want {
			t.Errorf("%q: the length is %d, want %d", s, got, want)
		}
	}
}

func TestLen(t *testing.T) {
	checkLens(t, template.Len,
		"{{ a }}¦ b", "{{}}¦", "{{{ a }}}¦}", "{% if a < b %}¦", "{# it's <b> #}¦", `{{ t "a}}<b>" }}¦`, "{{!-- <b> --}}¦",
		"<?= 1 > 0 ?>¦", "<% a %>¦", "<?php never closed¦",
		"", "{", "{a}", "{%}", "{{ a <b> }}", "{{ a {{ b }}", "{{ open", "<% a <% b %>")
}

func TestLiquidLen(t *testing.T) {
	checkLens(t, func(s string) int { n, _ := template.LiquidLen(s); return n },
		"{{ a }}¦}", `{{<a b="}}" >}}¦`, "{{% a %}}¦", "{% a\nb %}¦", "{% a\n\nb %}", "{#id}", "{{ open")
}

func TestShortcodeLen(t *testing.T) {
	closed := template.ClosedShortcodes("[note]a[/note] [/ no]")
	checkLens(t, func(s string) int { return template.ShortcodeLen(s, closed) },
		"[note]¦a", "[/any]¦", `[form id="1"]¦`, "[my_code]¦", "[gallery]¦", "[x /]¦",
		"[", "[/", "[1]", "[edit]", "[citation needed]", "[x = 1]", "[video game]")
}

func TestMergeTagLen(t *testing.T) {
	checkLens(t, template.MergeTagLen,
		"*|FNAME|*¦,", "*|IF:A=1|*¦", "%%First Name%%¦", "%%=v(@a)=%%¦", "%FIRSTNAME%¦", "%EMAIL%¦", "%recipient.name%¦", "${user.name}¦",
		"*| a |*", "%% of 5%%", "%C3%A9", "%E2%80%99s%20", "%s%d", "${5}", "$5-$10")
}

func TestHolds(t *testing.T) {
	for s, want := range map[string]bool{"/a/{{ b }}": true, "*|UNSUB|*": true, "/<?= $a ?>": true, "/caf%C3%A9/{a}": false, "/{{": false} {
		if template.Holds(s) != want {
			t.Errorf("Holds(%q) is %v", s, !want)
		}
	}
}

func TestFindFrontMatter(t *testing.T) {
	checkLens(t, func(s string) int { return template.FindFrontMatter(s).Len },
		"---\na: b\n---¦\nx", "--- \r\n# c\r\n\r\na: b\r\n...¦ \r\n", "---\n---¦", "+++\na = 1\n+++¦\n", "{\n\"a\": \"}\"\n}¦\nx",
		"", "---", "---\na: b\n", "+++\na = 1\n---\n", `{"a": 1} x`, "{{ a }}\n", "{}\n")
	if !template.FindFrontMatter("---\nA heading\n---\n").Doubtful {
		t.Error("a rule and a heading pass for front matter")
	}
	const s = "---\r\na: b\r\n---\r\n"
	found := template.FindFrontMatter(s)
	if found.Language != template.YAML || found.Doubtful || s[found.From:found.To] != "a: b\r\n" {
		t.Errorf("found %+v", found)
	}
}
