package tools_test

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stet-engine/stet/editor/review"
	"github.com/stet-engine/stet/tools"
)

func TestArgumentsAsModelsSendThem(t *testing.T) {
	const (
		page    = "a [b](/x \"t\") b\n"
		deleted = "[b](/x \"t\") b\n"
		op      = `{"op":"delete","text":"a "}`
	)
	// filled returns an op in which every other argument is blank.
	filled := func(blank, given string) string {
		return strings.ReplaceAll(`{"id":"doc","base_revision":_,"dry_run":_,"ops":[{"handle":_,"scope":_,"all":_,"ignore_case":_,
			"html":_,"markdown":_,"position":_,"command":_,"value":_,"to":{"handle":_,"text":_,"position":_},`+given+`}]}`, ":_", ":"+blank)
	}
	const attrs = `"attrs":{"alt":_,"src":_,"width":_,"title":_,"align":_,"level":_,"checked":_`
	quoted := func(s string) string { data, _ := json.Marshal(s); return string(data) }
	for args, want := range map[string]string{ // want is "" for invalid-argument
		filled(`null`, `"op":"delete","text":"a ","occurrence":_,`+attrs+`}`):                         deleted,
		filled(`""`, `"op":"delete","text":"a ","occurrence":_,`+attrs+`}`):                           deleted,
		filled(`null`, `"op":"set","text":"b","occurrence":1,`+attrs+`,"href":"/y"}`):                 "a [b](/y \"t\") b\n",
		filled(`""`, `"op":"set","text":"b","occurrence":1,`+attrs+`,"href":"/y"}`):                   "a [b](/y \"t\") b\n",
		filled(`null`, `"op":"set","text":"b","occurrence":1,"attrs":{"title":null}`):                 "a [b](/x) b\n",
		`{"id":"doc","ops":[{"op":"command","text":"a","command":"bold","value":""}]}`:                "**a** [b](/x \"t\") b\n",
		`{"id":"doc","ops":[{"op":"command","text":"b","occurrence":1,"command":"link","value":""}]}`: "a b b\n",

		`{"id":"./doc","ops":[` + op + `]}`:                                 deleted,
		`{"id":"doc","ops":` + quoted(`[`+op+`]`) + `,"dry_run":"false"}`:   deleted,
		`{"id":"doc","ops":[` + quoted(op) + `],"dry_run":"true"}`:          page,
		quoted(`{"id":"doc","ops":[` + op + `]}`):                           deleted,
		`{"id":"doc","ops":[{"op":"delete","text":" b","occurrence":"2"}]}`: "a [b](/x \"t\")\n",
		`{"id":"doc","ops":[{"op":"replace","text":"a","html":"null"}]}`:    "null [b](/x \"t\") b\n",

		`{"id":"","ops":[` + op + `]}`:                               "",
		`{"id":"doc","ops":"[{"}`:                                    "",
		`{"id":"doc","ops":[` + op + `],"dry_run":"yes"}`:            "",
		`{"id":"doc","ops":[{"op":"replace","text":"a","html":""}]}`: "",
	} {
		e := openEditor(t, "a.md", page)
		a := ask(t, tools.New(tools.Options{}, e), "edit", "%s", args)
		if want == "" && a.Error != "invalid-argument" || want != "" && (!a.OK || string(e.Bytes()) != want) {
			t.Errorf("%s\ngot %q (%s), want %q", args, e.Bytes(), a.Message, want)
		}
	}
	set := tools.New(tools.Options{}, openEditor(t, "a.md", page))
	if a := ask(t, set, "get_document", `{"id":"doc","handle":"","scope":null,"format":"","cursor":null}`); a.HTML == "" {
		t.Errorf("a read with blank arguments gives %+v", a)
	}
}

func TestSchemasSuitGemini(t *testing.T) {
	desk := review.New(review.Memory(), review.Options{})
	for _, tool := range tools.New(tools.Options{Review: desk, Comments: true, Proposals: true}).Tools() {
		if bad := regexp.MustCompile(`"type":\[|[\[,]null[\],]`).Find(tool.InputSchema); bad != nil {
			t.Errorf("the schema of %s has %s", tool.Name, bad)
		}
	}
}

// A character of Japanese is about one token, and clients cut a result at 25,000.
func TestCapHoldsInTokens(t *testing.T) {
	source := strings.Repeat(strings.Repeat("吾輩は猫である。名前はまだ無い。", 20)+"\n\n", 200)
	var whole string
	for _, page := range pages(t, tools.New(tools.Options{}, openEditor(t, "a.md", source)), "get_document", `"id":"doc","format":"markdown"`) {
		if n := utf8.RuneCountInString(page.Markdown); n > 12_000 {
			t.Errorf("a page has %d characters", n)
		}
		whole += page.Markdown
	}
	if whole != source {
		t.Error("the pages do not add up")
	}
}

func TestFileResultsSpeakOfTheFile(t *testing.T) {
	for _, c := range []struct{ name, source, tool, args, want string }{
		{"a.md", "# T\r\n\r\nOne\r\n__two__ &amp; three\r\n", "edit", `"ops":[{"op":"replace","text":"two","html":"2"}]`, `"diff":"- __two__ &amp; three\n+ __2__ &amp; three\n"`},
		{"a.html", "<P CLASS=a>one\n<P>two\n", "edit", `"ops":[{"op":"replace","text":"one","html":"1"}],"dry_run":true`, `"diff":"- <P CLASS=a>one\n+ <P CLASS=a>1\n"`},
		{"a.md", "a\n\nb\n", "edit", `"ops":[{"op":"insert","text":"b","scope":"block","position":"after","html":"<h2>c</h2>"}]`, `"diff":"+ \n+ ## c\n"`},
		{"a.md", "# T\n\nOne\ntwo\n", "find_text", `"text":"two"`, `"line":4`},
		{"a.md", "Hi {{ user.name }}, bye\n", "edit", `"ops":[{"op":"delete","text":"bye","scope":"block"}]`, "`{{ user.name }}`"},
		{"a.html", "<p>Hi {% include x %} bye</p>", "edit", `"ops":[{"op":"delete","text":"bye","scope":"block"}]`, "`{% include x %}`"},
		{"a.md", "x\n", "edit", `"ops":[{"op":"command","text":"x","command":"strong"}]`, "bold, "},
		{"a.md", "![cat](/c.png) x\n", "edit", `"ops":[{"op":"delete","text":"cat"}]`, `\"in\":[\"fields\"]`},
	} {
		set := tools.New(tools.Options{}, openEditor(t, c.name, c.source))
		reply := set.Call(t.Context(), tools.DefaultPrefix+c.tool, []byte(`{"id":"doc",`+c.args+`}`))
		if !strings.Contains(reply.String(), c.want) {
			t.Errorf("%s on %q: got %s, want %s", c.args, c.source, reply, c.want)
		}
	}
}
