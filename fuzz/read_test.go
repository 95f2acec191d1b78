package fuzz

import (
	"bytes"
	"encoding/json"
	"errors"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/htmldoc"
	"github.com/stet-engine/stet/doc/markdown"
	"github.com/stet-engine/stet/doc/schemas"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/mapping"
	"github.com/stet-engine/stet/transform"
)

// checkValid checks n against its schema child by child, without the validity and
// sizes that nodes cache.
func checkValid(t testing.TB, n *doc.Node) {
	t.Helper()
	var size func(*doc.Node) int
	size = func(p *doc.Node) int {
		total, state := 2, p.Type().Match()
		switch {
		case p.IsText() && (p.Text() == "" || !utf8.ValidString(p.Text())):
			t.Fatalf("the text %q is in %v", p.Text(), n)
		case p.IsText():
			total = len(utf16.Encode([]rune(p.Text())))
		case p.Type().IsLeaf():
			total = 1
		}
		for i, c := range p.Content().All() {
			if c.IsText() && i > 0 && p.Content().At(i-1).SameMarkup(c) || !p.Type().AllowsMarks(c.Marks()) {
				t.Fatalf("%v has the wrong marks in %v", c, n)
			}
			total, state = total+size(c), state.Next(c.Type())
		}
		if !state.ValidEnd() || total != p.Size() {
			t.Fatalf("%v, of size %d, is not valid or not of size %d in %v", p, p.Size(), total, n)
		}
		return total
	}
	if size(n); !n.Valid() {
		t.Fatalf("%v is valid, and does not say so", n)
	}
}

// checkJSON checks that d comes back from its JSON.
func checkJSON(t testing.TB, d *doc.Node) {
	t.Helper()
	data := d.AppendJSON(nil)
	back, err := d.Schema().ParseDoc(data, limit.Limits{})
	if errors.Is(err, limit.ErrExceeded) {
		return
	}
	if !json.Valid(data) || err != nil || !back.Equal(d) || !bytes.Equal(back.AppendJSON(nil), data) {
		t.Fatalf("%s reads back as %v, %v", data, back, err)
	}
}

// checkSettles checks that src is read as a valid document, and that a second
// round trip changes nothing.
func checkSettles(t testing.TB, name, src string, read func(string) (*doc.Node, error), write func(*doc.Node) string) {
	t.Helper()
	d, err := read(src)
	if refusedInput(err) {
		return
	} else if err != nil {
		t.Fatalf("%s: reading %q: %v", name, src, err)
	}
	checkValid(t, d)
	checkJSON(t, d)
	first := write(d)
	if d, err = read(first); errors.Is(err, limit.ErrExceeded) {
		return
	} else if err != nil {
		t.Fatalf("%s: %q is written as %q, which does not read: %v", name, src, first, err)
	}
	if second := write(d); second != first {
		t.Fatalf("%s: a second round trip changes\n source %q\n  first %q\n second %q", name, src, first, second)
	}
}

func checkHTML(t testing.TB, s *doc.Schema, src string) {
	t.Helper()
	checkSettles(t, s.Name(), src, func(src string) (*doc.Node, error) {
		d, _, err := htmldoc.Parse(s, src, limit.Limits{})
		return d, err
	}, htmldoc.Render)
}

// checkOpens checks that a file opens as a valid document, and saves as it was.
func checkOpens[S interface {
	Doc() *doc.Node
	Bytes() []byte
	Save(*doc.Node, []mapping.Map) (S, bool, error)
}](t testing.TB, src string, open func([]byte, limit.Limits) (S, error)) {
	t.Helper()
	s, err := open([]byte(src), limit.Limits{})
	if refusedInput(err) {
		return
	} else if err != nil {
		t.Fatalf("opening %q: %v", src, err)
	}
	checkValid(t, s.Doc())
	twin, _ := open([]byte(src), limit.Limits{}) // an equal document that shares no node
	saved, respelled, err := s.Save(twin.Doc(), nil)
	if err != nil {
		t.Fatalf("saving %q: %v", src, err)
	}
	if data := saved.Bytes(); string(data) != src || respelled {
		t.Fatalf("%q saves as %q, %v", src, data, respelled)
	}
}

// builtin returns one of the built-in schemas.
func builtin(n uint8) *doc.Schema {
	all := []*doc.Schema{schemas.OpenLeaf(), schemas.Page(), schemas.Markdown(), schemas.Basic(), schemas.Tiptap()}
	return all[int(n)%len(all)]
}

func FuzzHTML(f *testing.F) {
	for i, d := range documentsOf(htmlFile) {
		f.Add(uint8(i%7), d.text, seedScript(i)[:i%2*20]) // openleaf and page get a double share
	}
	f.Fuzz(func(t *testing.T, schema uint8, src string, script []byte) { fuzzHTML(t, schema, src, script) })
}

func fuzzHTML(t testing.TB, schema uint8, src string, script []byte) {
	src = decode(script).spice(src, false, 8)
	checkHTML(t, builtin(schema), src)
	if builtin(schema) == schemas.Page() {
		checkOpens(t, src, htmldoc.Open)
	}
}

func FuzzMarkdown(f *testing.F) {
	for i, d := range documentsOf(markdownFile) {
		f.Add(d.text, []byte{})
		f.Add(d.text, seedScript(i)[:20])
	}
	f.Add("<div>\x80a\n  b\n", []byte{})
	f.Fuzz(func(t *testing.T, src string, script []byte) { fuzzMarkdown(t, src, script) })
}

func fuzzMarkdown(t testing.TB, src string, script []byte) {
	src = decode(script).spice(src, true, 8)
	checkOpens(t, src, markdown.Open)
	checkSettles(t, "markdown", src,
		func(src string) (*doc.Node, error) { return markdown.Parse(src, limit.Limits{}) },
		func(d *doc.Node) string { return markdown.Render(d.Content()) })
}

func FuzzDocJSON(f *testing.F) {
	for kind := range kinds {
		for _, d := range sample(documentsOf(kind), 60) {
			f.Add(kind, string(d.open(f).Doc().AppendJSON(nil)))
		}
	}
	f.Add(openLeaf, `{"type":"doc","content":[{"type":"code_block","attrs":{"language":{"a":[1e2,null]}},"content":[{"type":"text","text":"a\n\t\"\ud83d\ude00\u0001"}]}]}`)
	f.Fuzz(func(t *testing.T, schema uint8, data string) { fuzzDocJSON(t, schema, data) })
}

func fuzzDocJSON(t testing.TB, schema uint8, data string) { checkDocJSON(t, builtin(schema), data) }

func checkDocJSON(t testing.TB, s *doc.Schema, data string) {
	d, err := s.ParseDoc([]byte(data), limit.Limits{})
	if errors.Is(err, doc.ErrJSON) || refusedInput(err) {
		return
	} else if err != nil {
		t.Fatalf("reading %s: %v", data, err)
	}
	if !json.Valid(bytes.TrimPrefix([]byte(data), []byte("\uFEFF"))) {
		t.Fatalf("%q is not JSON, and was read as %v", data, d)
	}
	checkValid(t, d)
	checkJSON(t, d)
	htmldoc.Render(d) // whatever its attributes hold, the writers must not panic
	markdown.Render(d.Content())
}

func FuzzStepJSON(f *testing.F) {
	for _, s := range golden().steps {
		f.Add(openLeaf, s[0], s[1])
	}
	for kind := range kinds { // the golden cases have few kinds of step
		for i, d := range sample(documentsOf(kind), 60) {
			tr := transform.New(d.open(f).Doc())
			for c := decode(seedScript(i)); c.more() && !tr.Changed(); {
				c.transform(tr)
			}
			if tr.Changed() {
				data, _ := tr.Steps()[0].MarshalJSON()
				f.Add(kind, d.text, string(data))
			}
		}
	}
	f.Fuzz(func(t *testing.T, kind uint8, src, data string) { fuzzStepJSON(t, kind, src, data) })
}

func fuzzStepJSON(t testing.TB, kind uint8, src, data string) {
	d := document{kind, src}.open(t).Doc()
	step, err := transform.ParseStep(d.Schema(), []byte(data), limit.Limits{})
	if err != nil {
		return
	}
	checkStepJSON(t, d.Schema(), step)
	if _, err := step.Apply(d); err == nil {
		checkStep(t, d, step)
	} else if !errors.Is(err, doc.ErrInvalid) && !errors.Is(err, doc.ErrPosition) {
		t.Fatalf("%s fails with an undocumented error: %v", data, err)
	}
}

func FuzzSchema(f *testing.F) {
	specs := []string{
		`{"nodes":[["doc",{"content":"text*"}],["text",{}]],"marks":[["em",{"excludes":"_"}]],"topNode":"doc"}`,
		`{"nodes":{"doc":{"content":"heading{1,2} (paragraph | box)+"},"heading":{"content":"text*","attrs":{"level":{"default":1}}},` +
			`"paragraph":{"content":"inline*","marks":"strong"},"box":{"content":"paragraph box?","isolating":true,"html":[{"tag":"blockquote"}]},` +
			`"text":{"group":"inline"},"image":{"inline":true,"group":"inline","attrs":{"src":{"validate":"string"}}}},"marks":{"strong":{}}}`,
		`{"nodes":{"doc":{"content":"block+"},"paragraph":{"content":"inline*","group":"block"},"text":{"group":"inline"},` +
			`"code_block":{"content":"text*","group":"block","marks":"","code":true,"attrs":{"language":{"default":null}},` +
			`"html":[{"tag":"pre>code","attrs":[{"name":"language","class":"language-","inner":true}]}]},` +
			`"bullet_list":{"content":"list_item+","group":"block"},"list_item":{"content":"paragraph block*","defining":true},` +
			`"table":{"content":"table_row+","group":"block"},"table_row":{"content":"table_cell*"},"table_cell":{"content":"block+"},` +
			`"hard_break":{"inline":true,"group":"inline","linebreakReplacement":true}},` +
			`"marks":{"link":{"attrs":{"href":{}},"inclusive":false},"code":{"excludes":"_"},"em":{"html":[{"tag":"i","readOnly":true},{"tag":"em"}]}}}`,
	}
	for _, spec := range specs {
		for i, d := range sample(documentsOf(htmlFile), 10) {
			f.Add(spec, d.text, seedScript(i))
		}
	}
	f.Fuzz(func(t *testing.T, spec, src string, script []byte) { fuzzSchema(t, spec, src, script) })
}

func fuzzSchema(t testing.TB, spec, src string, script []byte) {
	s, err := doc.ParseSchema([]byte(spec))
	if err != nil {
		if !errors.Is(err, doc.ErrSchema) {
			t.Fatalf("%s fails with an undocumented error: %v", spec, err)
		}
		return
	}
	for _, typ := range s.Nodes() {
		if n, err := typ.NewFilled(doc.Attrs{}, doc.Fragment{}, doc.MarkSet{}); err == nil {
			checkValid(t, n)
		}
	}
	d, _, err := htmldoc.Parse(s, src, limit.Limits{})
	if refusedInput(err) {
		return
	} else if err != nil {
		t.Fatalf("reading %q: %v", src, err)
	}
	checkDocJSON(t, s, string(d.AppendJSON(nil)))
	checkValid(t, d)
	checkJSON(t, d)
	checkTransforms(t, d, decode(script))
}
