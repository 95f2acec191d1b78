package fuzz

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"github.com/stet-engine/stet/doc/htmldoc"
	"go.yaml.in/yaml/v3"
	"golang.org/x/net/html"
)

// A header is what a page starts with: front matter between two fences, or a whole HTML page.
type header struct {
	open, text, close string
	parse             func([]byte, any) error // nil for HTML
}

var headers = []header{
	{"---\n", "# On Acme\ntitle: Meet Acme # short\nsubtitle: 'It''s Acme'\ndescription: \"\\u00e9 Acme\\tnow\"\nsummary: >-\n  Folded Acme\n  text\nabstract: |\n  Kept Acme\n" +
		"tags: [Acme, go]\ncategories:\n  - Acme\n  - news\nlayout: Acme\nparams:\n  title: Acme\nauthor: &a Acme\nowner: *a\ndraft: true\n", "---\n", yaml.Unmarshal},
	{"+++\n", "# On Acme\ntitle = 'Meet Acme' # short\ndescription = \"\\u00e9 Acme\"\nsummary = \"\"\"\nLong Acme\"\"\"\nabstract = '''Raw Acme'''\ntags = [\n  \"Acme\",\n  'go',\n]\n" +
		"layout = \"Acme\"\ndraft = true\n\n[params]\ntitle = \"Acme\"\n", "+++\n", toml.Unmarshal},
	{"", "{\n  \"title\": \"Meet Acme\",\n  \"description\": \"\\u00e9 Acme\",\n  \"tags\": [\"Acme\", \"go\"],\n  \"layout\": \"Acme\",\n  \"params\": {\"title\": \"Acme\"}\n}", "\n", json.Unmarshal},
	{"", "<!DOCTYPE html>\n<html><head><title>Meet Acme &amp; co</title>\n<meta name=description content='On Acme'><meta http-equiv=refresh content=\"9; url=/Acme\">\n" +
		"<link rel=canonical href=https://Acme.org/a><link rel=stylesheet href=/Acme.css><script src=/Acme.js></script></head>\n" +
		"<body><p class=Acme title=Acme>Use Acme: <a href=\"Acme\" title='By Acme'>here</a> <a href=/x?Acme&amp;b>there</a> <img src='/Acme.png' alt=\"An Acme\"></p>\n" +
		"<form action=/Acme><input placeholder=Acme value=Acme></form><a href=\"javaAcme:go()\">go</a></body></html>\n", "", nil},
}

// fieldsBody follows front matter.
const fieldsBody = "\nUse Acme: [here](Acme \"By Acme\"), [there][t], [far](</a Acme> (Far Acme)) and [go](javaAcme:go).\n\n" +
	"| Logo |\n|---|\n| ![An Acme](/Acme.png 'Our Acme') |\n\n> <img src=/Acme.gif alt=Acme class=Acme>\n\n[t]: https://Acme.org/a 'On Acme'\n"

var fieldSyntax = strings.Split("\"|'|\\|: | #|,|[|]|{|}|(|)|<|>|&|&amp;|&#58;|=| |\n|\t|- |*|!|%|%20|`|_|$|~|null|true|1e3|2027-01-02|\u00a0|\u2028|\u0085|é😀|"+
	"script|script:|javascript:|data:|//|<b>|</title>| onload=go()|{{ v }}|---|+++|'''|\"\"\"", "|")

func FuzzFields(f *testing.F) {
	for n, h := range headers {
		for i, value := range []string{"Apex", "Apex", "Apex", "two words", "a: b # c", `it's "so"`, "1.5", "a & b", `a\b`, "script", "javascript:go()", "<b>", "{{ v }}", "x onload=go()"} {
			for j := range 4 {
				f.Add(uint8(n), h.text, value, append([]byte{byte(j)}, seedScript(4*i + j)[:i%3*8]...))
			}
		}
	}
	f.Fuzz(func(t *testing.T, format uint8, head, value string, script []byte) {
		fuzzFields(t, format, head, value, script)
	})
}

// fuzzFields writes value into the fields, the addresses or the meta of a page, and has
// real parsers say what changed.
func fuzzFields(t testing.TB, format uint8, head, value string, script []byte) {
	c, h := decode(script), headers[int(format)%len(headers)]
	aim := pick(c, "fields", "addresses", "meta", "meta")
	value = strings.ToValidUTF8(c.scatter(value, append(fieldSyntax, "|"), 2), "")
	page := document{htmlFile, head}
	if h.parse != nil {
		page = document{markdownFile, h.open + head + h.close + fieldsBody}
	}
	s := newSession(t, document{page.kind, c.asSaved(page.text)})
	before, err := h.values(s)
	if err != nil {
		t.Skip()
	}

	op := object{"op": "replace", "text": "Acme", "all": true, "in": []string{aim}, "plain": value}
	key := pick(c, "title", "description", "tags", "summary", "keywords", "draft", "author", "layout", "params")
	meta := pick[any](c, value, value, value, []any{value, "b"}, nil, true, 7)
	if aim == "meta" {
		op = object{"op": "set", "scope": "document", "meta": object{key: meta}}
	}
	wasActive := active(published(t, s.kind, s.editor))
	if s.edit(op)["ok"] == false {
		return
	}
	s.Logf("the file is %q", s.editor.Bytes())
	after, err := h.values(s)
	if err != nil {
		t.Fatalf("the file no longer parses: %v", err)
	}
	switch {
	case unbalanced(head): // a link that is left open may get tags of its own
	case aim == "meta":
		checkMeta(t, before, after, key, meta)
	default:
		checkReplaced(t, before, after, aim, value)
	}
	for place, v := range after {
		isOwners := v == before[place] || unbalanced(head) && slices.Contains(slices.Collect(maps.Values(before)), v)
		if !isOwners && markup.MatchString(v) {
			t.Fatalf("markup got into %s: %q", place, v)
		}
	}
	for _, found := range active(published(t, s.kind, s.editor)) {
		setsDescription := aim == "meta" && found == "<meta>"
		if !slices.Contains(wasActive, found) && !setsDescription {
			t.Fatalf("%q got in", found)
		}
	}
}

var (
	markup = regexp.MustCompile(`<[A-Za-z/!?][^<>]*>|\{\{|\{%`)

	// The places that each "in" may change, as docs/fields.md lists them.
	reach = map[string]*regexp.Regexp{
		"fields": regexp.MustCompile(`(?i)^front\.(title|subtitle|description|summary|abstract|excerpt|intro|tags|keywords|categor(y|ies)|authors?)(\[\d+\])?$|` +
			`^page\.(title|description)$|@(alt|title|placeholder|aria-label)$`),
		"addresses": regexp.MustCompile(`:(a|area|canonical)@href$|:img@src$`),
	}
)

// checkReplaced checks that the same places have values, and that the only changes are
// of "Acme" to value, within the reach of aim.
func checkReplaced(t testing.TB, before, after values, aim, value string) {
	if a, b := slices.Sorted(maps.Keys(before)), slices.Sorted(maps.Keys(after)); !slices.Equal(a, b) {
		t.Fatalf("the places %q became %q", a, b)
	}
	for place, old := range before {
		if after[place] == old {
			continue
		}
		if !reach[aim].MatchString(place) {
			t.Fatalf("%s is out of the reach of %s, and changed from %q to %q", place, aim, old, after[place])
		}
		if want := strings.ReplaceAll(old, "Acme", value); shown(place, after[place]) != shown(place, want) {
			t.Fatalf("%s changed from %q to %q, not %q", place, old, after[place], want)
		}
	}
}

// checkMeta checks that key has the value meta, and that nothing else changed.
func checkMeta(t testing.TB, before, after values, key string, meta any) {
	name := "front." + key
	if _, ok := before["front"]; !ok {
		name = "page." + key
	}
	if !reach["fields"].MatchString(name) && key != "draft" && !maps.Equal(before, after) {
		t.Fatalf("%s is not descriptive, and was written", name)
	}
	aimed := regexp.MustCompile(`(?i)^` + regexp.QuoteMeta(name) + `(\[\d+\])?$`)
	want, got := maps.Clone(before), values{}
	maps.DeleteFunc(want, func(place, _ string) bool { return aimed.MatchString(place) })
	if meta != nil {
		want.add(name, meta)
	}
	for place, v := range after {
		if aimed.MatchString(place) {
			place = strings.ToLower(place)
		}
		got[place] = v
	}
	for _, place := range slices.Concat(slices.Collect(maps.Keys(want)), slices.Collect(maps.Keys(got))) {
		if shown(place, got[place]) != shown(place, want[place]) {
			t.Fatalf("%s is %q, not %q", place, got[place], want[place])
		}
	}
}

var percentEscape = regexp.MustCompile(`%[0-9A-Fa-f]{2}`)

// shown returns the value of a place without what its reader cannot tell: how an address
// is escaped, runs of spaces in a page, and the line end that closes a YAML block.
func shown(place, value string) string {
	if strings.HasPrefix(place, "front") {
		return strings.TrimRight(value, "\n")
	}
	for reach["addresses"].MatchString(place) && percentEscape.MatchString(value) {
		value = percentEscape.ReplaceAllStringFunc(value, func(escape string) string {
			char, _ := url.PathUnescape(escape)
			return char
		})
	}
	return strings.Join(strings.Fields(value), " ")
}

// values is all that a page says, by place: "front.tags[0]", "page.title", "7:img@alt".
type values map[string]string

// add adds a parsed value. One that is not a string is marked by its type.
func (v values) add(place string, value any) {
	switch value := value.(type) {
	case string:
		v[place] = value
	case map[string]any:
		v[place] = "\x00map"
		for key, item := range value {
			v.add(place+"."+key, item)
		}
	case []any:
		for i, item := range value {
			v.add(fmt.Sprintf("%s[%d]", place, i), item)
		}
	default:
		v[place] = fmt.Sprint("\x00", value)
	}
}

var startsFrontMatter = regexp.MustCompile(`^\s*(---|\+\+\+|\{\s*["}])`)

// values parses the session's file.
func (h header) values(s *session) (values, error) {
	v, page := values{}, strings.TrimPrefix(string(s.editor.Bytes()), "\uFEFF")
	if h.parse == nil { // a page may be in a legacy encoding
		var err error
		if page, err = htmldoc.Decode(s.editor.Bytes()); err != nil {
			return nil, err
		}
	}
	if h.parse == nil && startsFrontMatter.MatchString(page) {
		return nil, errors.New("the page is not just HTML")
	}
	if h.parse != nil {
		head, body, err := h.split(strings.ReplaceAll(page, "\r\n", "\n"))
		front := map[string]any{}
		if err == nil {
			err = h.parse([]byte(head), &front)
		}
		if err != nil {
			return nil, err
		}
		v.add("front", front)
		page = render(s, []byte(body))
	}
	root, err := html.Parse(strings.NewReader(page))
	if err != nil {
		return nil, err
	}
	v.addPage(root)
	return v, nil
}

// split parts the front matter of a page from its body.
func (h header) split(page string) (head, body string, err error) {
	if h.open == "" {
		head, body, _ = strings.Cut(page, "\n}\n")
		head += "}"
	} else {
		head, body, _ = strings.Cut(strings.TrimPrefix(page, h.open[:3]), "\n"+h.close)
	}
	if !strings.HasPrefix(body, "\nUse Acme") {
		return "", "", fmt.Errorf("the front matter ends before %q", body)
	}
	return head + "\n", body, nil
}

// addPage adds each text, element and attribute. The title and the description have
// names, since they come and go; all else is numbered.
func (v values) addPage(root *html.Node) {
	count := 0
	for n := range root.Descendants() {
		attrs := map[string]string{}
		for _, a := range slices.Backward(n.Attr) {
			attrs[a.Key] = a.Val
		}
		name := ""
		_, hasContent := attrs["content"]
		switch {
		case n.Type == html.TextNode && n.Parent.Data == "title" && n.Parent.Namespace == "": // not an SVG's
			name, attrs["content"] = "page.title", n.Data
		case n.Data == "meta" && strings.EqualFold(attrs["name"], "description") && hasContent:
			name = "page.description"
		case n.Data == "title", n.Type == html.TextNode && strings.TrimSpace(n.Data) == "":
			continue
		}
		if _, taken := v[name]; name != "" && !taken {
			v[name] = attrs["content"]
			continue
		}
		count++
		place := strconv.Itoa(count)
		v[place] = n.Data
		tag := n.Data
		if tag == "link" && strings.EqualFold(attrs["rel"], "canonical") {
			tag = "canonical"
		}
		for key, value := range attrs {
			v[place+":"+tag+"@"+key] = value
		}
	}
}
