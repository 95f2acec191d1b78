package transform_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stet-engine/stet/doc"
)

var schema = func() *doc.Schema {
	s, err := doc.ParseSchema([]byte(`{
		"nodes": {
			"doc": {"content": "block+", "attrs": {"lang": {"default": null}}},
			"p": {"content": "inline*", "group": "block"},
			"h": {"content": "inline*", "group": "block", "defining": true, "attrs": {"level": {"default": 1, "validate": "number"}}},
			"pre": {"content": "text*", "group": "block", "marks": "", "code": true},
			"quote": {"content": "block+", "group": "block", "defining": true},
			"bullet_list": {"content": "list_item+", "group": "block"},
			"list_item": {"content": "p block*", "defining": true},
			"box": {"content": "block+", "group": "block", "isolating": true},
			"hr": {"group": "block"},
			"text": {"group": "inline"},
			"br": {"inline": true, "group": "inline", "linebreakReplacement": true},
			"caption": {"inline": true, "group": "inline", "content": "text*"},
			"note": {"inline": true, "group": "inline", "content": "text*", "atom": true}
		},
		"marks": {"link": {"attrs": {"href": {}}, "inclusive": false}, "em": {}, "big": {"excludes": "em link"}}
	}`))
	if err != nil {
		panic(err)
	}
	return s
}()

// fragment returns the fragment of nodes and strings.
func fragment(children ...any) doc.Fragment {
	nodes := make([]*doc.Node, len(children))
	for i, child := range children {
		if text, ok := child.(string); ok {
			child = schema.Text(text, doc.MarkSet{})
		}
		nodes[i] = child.(*doc.Node)
	}
	return doc.NewFragment(nodes...)
}

func builder(name string) func(...any) *doc.Node {
	return func(children ...any) *doc.Node {
		n, _ := schema.Node(name).New(doc.Attrs{}, fragment(children...), doc.MarkSet{})
		return n
	}
}

var (
	root, p, h, pre, quote = builder("doc"), builder("p"), builder("h"), builder("pre"), builder("quote")
	ul, li, box, hr, br    = builder("bullet_list"), builder("list_item"), builder("box"), builder("hr"), builder("br")
	caption, note          = builder("caption"), builder("note")

	em, _   = schema.Mark("em").New(doc.Attrs{})
	big, _  = schema.Mark("big").New(doc.Attrs{})
	link, _ = schema.Mark("link").New(doc.Attrs{}.With("href", "/"))
)

func marked(child any, marks ...doc.Mark) *doc.Node {
	return fragment(child).First().WithMarks(doc.NewMarkSet(marks...))
}

func slice(openStart, openEnd int, children ...any) doc.Slice {
	return doc.Slice{Content: fragment(children...), OpenStart: openStart, OpenEnd: openEnd}
}

func toJSON(v any) string {
	data, err := json.Marshal(v)
	if err != nil {
		return fmt.Sprint(err)
	}
	return string(data)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
