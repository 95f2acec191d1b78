package css

import (
	"slices"
	"testing"
)

func TestParse(t *testing.T) {
	for style, want := range map[string][]Declaration{
		``:                                 nil,
		` ;; color ; :red; top: `:          nil,
		"COLOR : Red ;\r\n top:0":          {{"color", "Red", false}, {"top", "0", false}},
		`--Brand:1;--Brand:2`:              {{"--Brand", "1", false}, {"--Brand", "2", false}},
		`a:b ! IMPORTANT;c:"d!important"`:  {{"a", "b", true}, {"c", `"d!important"`, false}},
		`a:"x;\"y";b:'/*;'`:                {{"a", `"x;\"y"`, false}, {"b", `'/*;'`, false}},
		`a:url(data:x;y,it's/*);b:c`:       {{"a", `url(data:x;y,it's/*)`, false}, {"b", "c", false}},
		`a:f(g(;);[;]);b:url( ");" )`:      {{"a", `f(g(;);[;])`, false}, {"b", `url( ");" )`, false}},
		`/*a:b;*/c/**/:d/*;*/e;f:g/* open`: {{"c", "d e", false}, {"f", "g", false}},
		`a:b\;c;d:e\`:                      {{"a", `b\;c`, false}, {"d", `e\`, false}},
		`font weight:bold;a:"open;b:c`:     {{"a", `"open;b:c`, false}},
	} {
		if got := Parse(style); !slices.Equal(got, want) {
			t.Errorf("Parse(%q) = %v, want %v", style, got, want)
		}
	}
}

func TestGet(t *testing.T) {
	decls := Parse("a:1;a:2;b:1!important;b:2")
	for name, want := range map[string]string{"a": "2", "b": "1", "c": ""} {
		if got := Get(decls, name); got != want {
			t.Errorf("Get(%s) = %q, want %q", name, got, want)
		}
	}
}
