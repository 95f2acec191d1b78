package doc_test

import (
	"testing"

	"github.com/stet-engine/stet/doc"
)

const testSpec = `{
"nodes": [
 ["doc", {"content": "block+"}],
 ["paragraph", {"content": "inline*", "group": "block"}],
 ["heading", {"content": "inline*", "group": "block", "attrs": {"level": {"default": 1, "validate": "number"}, "data": {"default": null}}}],
 ["blockquote", {"content": "block+", "group": "block"}],
 ["div", {"content": "block+", "group": "block", "role": "wrapper"}],
 ["codeBlock", {"content": "text*", "group": "block", "marks": "", "code": true}],
 ["bullet_list", {"content": "list_item+", "group": "block"}],
 ["list_item", {"content": "paragraph block*"}],
 ["text", {"group": "inline"}],
 ["image", {"inline": true, "group": "inline", "attrs": {"src": {}}}],
 ["comment", {"inline": true, "group": "inline", "keep": "hidden"}],
 ["caption", {"inline": true, "group": "inline", "content": "text*"}]],
"marks": [
 ["link", {"attrs": {"href": {}}, "inclusive": false}],
 ["em", {}], ["bold", {}], ["code", {"excludes": "_"}]]}`

// A builder makes nodes of the test schema.
type builder struct {
	*doc.Schema
	t testing.TB
}

func newBuilder(t testing.TB) builder {
	s, err := doc.ParseSchema([]byte(testSpec))
	if err != nil {
		t.Fatal(err)
	}
	return builder{s, t}
}

// node takes its children as nodes and strings.
func (b builder) node(name string, children ...any) *doc.Node {
	var nodes []*doc.Node
	for _, c := range children {
		if s, ok := c.(string); ok {
			c = b.Text(s, doc.MarkSet{})
		}
		nodes = append(nodes, c.(*doc.Node))
	}
	n, err := b.Node(name).New(doc.Attrs{}.With("src", "a.png"), doc.NewFragment(nodes...), doc.MarkSet{})
	if err != nil {
		b.t.Fatal(err)
	}
	return n
}

func (b builder) p(children ...any) *doc.Node { return b.node("paragraph", children...) }

func (b builder) mark(name string) doc.Mark {
	m, err := b.Mark(name).New(doc.Attrs{}.With("href", "/"))
	if err != nil {
		b.t.Fatal(err)
	}
	return m
}

func (b builder) em(text string) *doc.Node { return b.Text(text, doc.NewMarkSet(b.mark("em"))) }
