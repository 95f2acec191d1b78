package doc_test

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/limit"
)

func TestJSONRoundTrip(t *testing.T) {
	const want = `{"type":"doc","content":[{"type":"heading","attrs":{"level":2,"data":{"z":[1.5,true,null],"a":"\u0001\"\\\n"}},` +
		`"content":[{"type":"text","marks":[{"type":"link","attrs":{"href":"/"}},{"type":"em"}],"text":"<🌿é> and more"}]},{"type":"paragraph"}]}`
	const loose = "\uFEFF" + `{"content":[{"content":[{"text":"\u003c\ud83c\udf3f","type":"text","marks":[{"type":"em"},{"attrs":{"href":"\/"},"type":"link"}]},` + "\r\n" +
		`{"type":"text","text":"é> and more","marks":[{"type":"link","attrs":{"href":"/"}},{"type":"em"}]}], "type": "heading",` +
		`"attrs":{"data":{"z":[15e-1,true,null],"a":"\u0001\"\\\n"},"level":2.0,"other":null}},{"type":"paragraph","content":[],"marks":null}],"type":"doc"}`
	for _, in := range []string{want, loose} {
		d, err := newBuilder(t).ParseDoc([]byte(in), limit.Limits{})
		if err != nil {
			t.Fatal(err)
		}
		if got := string(d.AppendJSON(nil)); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestJSONRefusals(t *testing.T) {
	in := func(block string) string { return `{"type":"doc","content":[` + block + `]}` }
	inline := func(n string) string { return in(`{"type":"paragraph","content":[` + n + `]}`) }
	for text, want := range map[string]error{
		``: doc.ErrJSON, `null`: doc.ErrJSON, in(`{"type":"paragraph"}`) + "x": doc.ErrJSON, in(`{"type":"paragraph"},`): doc.ErrJSON,
		inline(`{"type":"text","text":"\ud83c"}`):         doc.ErrJSON,
		inline(`{"type":"text","text":"` + "\xff" + `"}`): doc.ErrJSON,
		`{"type":"paragraph"}`:                            doc.ErrInvalid,
		in(``):                                            doc.ErrInvalid,
		in(`{"type":"video"}`):                            doc.ErrInvalid,
		in(`{"type":"heading","attrs":{"level":"1"}}`):    doc.ErrInvalid,
		in(`{"type":"heading","attrs":{"align":"left"}}`): doc.ErrInvalid,
		inline(`{"type":"image"}`):                        doc.ErrInvalid,
		inline(`{"type":"text","text":""}`):               doc.ErrInvalid,
		inline(`{"type":"text","text":"x","marks":[{"type":"em"},{"type":"code"}]}`): doc.ErrInvalid,
		in(strings.Repeat(`{"type":"blockquote","content":[`, 600)):                  limit.ErrExceeded,
		in(`{"x":` + strings.Repeat(`[`, 600)):                                       limit.ErrExceeded,
	} {
		if _, err := newBuilder(t).ParseDoc([]byte(text), limit.Limits{}); !errors.Is(err, want) {
			t.Errorf("%.90s: got %v, want %v", text, err, want)
		}
	}
}

func TestValuesAgreeWithEncodingJSON(t *testing.T) {
	for _, text := range []string{`0`, `-0.5`, `1e3`, `01`, `1.`, `.5`, `+1`, `-`, `1e999`, `tru`, `nul`, `"\x"`, `"\u12"`, `"a` + "\n" + `"`, `"\`, `[1,]`, `[1 2]`, `{"a"}`, `{a:1}`, `{"a":{}}`, ` [ ] `, "1\x00"} {
		var theirs any
		_, err := doc.ParseValue([]byte(text))
		if theirErr := json.Unmarshal([]byte(text), &theirs); (err == nil) != (theirErr == nil) {
			t.Errorf("%q: got %v, and encoding/json %v", text, err, theirErr)
		}
	}
}
