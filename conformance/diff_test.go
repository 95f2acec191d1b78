package conformance

import (
	"strings"
	"testing"
)

func TestDiff(t *testing.T) {
	x := func(n int) string { return strings.Repeat("x", n) }
	for _, tt := range []struct{ name, want, got, diff string }{
		{"HTML", `"<p class=\"a\">red</p>"`, `"<p>red</p>"`, `- <p class="a">red</p>` + "\n+ <p>red</p>"},
		{"unseen characters", `"a\u00a0b\n"`, `"a b\u001b"`, `- a\u00a0b\n` + "\n" + `+ a b\x1b`},
		{"long ends", `"` + x(900) + "a" + x(900) + `"`, `"` + x(900) + "b" + x(900) + `"`,
			"- …" + x(40) + "a" + x(40) + "…\n+ …" + x(40) + "b" + x(40) + "…"},
		{"long middle", `""`, `"` + x(900) + `"`, "- \n+ " + x(200) + "…"},
		{"path", `{"n":1,"m":[{"a":"<b>"}]}`, `{"m":[{"a":null}],"n":1.0}`, "m[0].a\n- \"<b>\"\n+ null"},
		{"absent keys", `{"a":null}`, `{"b":{"c": 1}}`, "a\n- null\n+ (absent)\nb\n- (absent)\n+ {\"c\":1}"},
		{"length", `{"m":[1]}`, `{"m":[1,2]}`, "m has length 2, want 1\n- [1]\n+ [1,2]"},
		{"kind", `{}`, `[]`, "- {}\n+ []"},
		{"many places", `[0,0,0,0,0,0]`, `[1,1,1,1,1,1]`, "[0]\n- 0\n+ 1\n[1]\n- 0\n+ 1\n[2]\n- 0\n+ 1\n[3]\n- 0\n+ 1\nand 2 more"},
	} {
		if got := diff([]byte(tt.want), []byte(tt.got)); got != tt.diff {
			t.Errorf("%s: got\n%s\nwant\n%s", tt.name, got, tt.diff)
		}
	}
}
