package wordpress

import "testing"

func TestParse(t *testing.T) {
	for comment, want := range map[string]Marker{
		"<!-- wp:paragraph -->":                 {Opener, "paragraph", ""},
		"<!--\n wp:my/box-2  {\"a\":\"}\"} -->": {Opener, "my/box-2", `{"a":"}"}`},
		"<!-- /wp:core/list -->":                {Closer, "core/list", ""},
		`<!-- wp:block {"ref":1} /-->`:          {Void, "block", `{"ref":1}`},
		"<!--wp:paragraph-->":                   {},
		"<!-- wp:paragraph is next -->":         {},
		"<!-- wp:Paragraph -->":                 {},
		"<!-- wp:paragraph ":                    {},
	} {
		if got := Parse(comment); got != want {
			t.Errorf("%q is %+v, want %+v", comment, got, want)
		}
	}
}

func TestWith(t *testing.T) {
	for _, c := range []struct {
		attrs Attrs
		value any
		path  []string
		want  Attrs
	}{
		{``, 3, []string{"a"}, `{"a":3}`},
		{``, nil, []string{"a", "b"}, ``},
		{`{"a":3}`, nil, []string{"a"}, ``},
		{`{ "a": 1, "b": "x\/y" }`, true, []string{"a"}, `{ "a": true, "b": "x\/y" }`},
		{`{"a":1, "b":2}`, nil, []string{"a"}, `{"b":2}`},
		{`{"a":1, "b":2}`, nil, []string{"b"}, `{"a":1}`},
		{`{"a":1}`, "x", []string{"b", "c"}, `{"a":1,"b":{"c":"x"}}`},
		{`{"a":1,"b":{"c":"x"}}`, nil, []string{"b", "c"}, `{"a":1}`},
		{`{}`, `-->"{{\`, []string{"a"}, `{"a":"\u002d\u002d\u003e\u0022\u007b\u007b\u005c"}`},
		{`{broken}`, 1, []string{"a"}, `{broken}`},
	} {
		if got := c.attrs.With(c.value, c.path...); got != c.want {
			t.Errorf("%s with %v at %v is %s, want %s", c.attrs, c.value, c.path, got, c.want)
		}
	}
}
