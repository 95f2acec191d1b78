package htmldoc_test

import (
	"fmt"
	"log"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/htmldoc"
	"github.com/stet-engine/stet/doc/schemas"
	"github.com/stet-engine/stet/limit"
)

func ExampleParse() {
	d, lost, err := htmldoc.Parse(schemas.OpenLeaf(), `<p>Open <b class="warn">daily</b><!-- check -->`, limit.Limits{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(htmldoc.Render(d))
	fmt.Printf("%q\n", lost)
	// Output:
	// <p>Open <strong>daily</strong></p>
	// ["the attribute class of <b>" "comments"]
}

func ExampleParse_rules() {
	s, err := doc.ParseSchema([]byte(`{"nodes": {
		"doc": {"content": "block+"},
		"paragraph": {"content": "text*", "group": "block"},
		"callout": {"content": "paragraph+", "group": "block", "attrs": {"tone": {"default": "info"}},
			"html": [{"tag": "aside", "match": {"class": "callout"}, "attrs": [{"name": "tone", "attr": "data-tone"}]}]},
		"text": {}}}`))
	if err != nil {
		log.Fatal(err)
	}
	d, _, err := htmldoc.Parse(s, `<aside class="callout" data-tone="warning">Mind the gap</aside>`, limit.Limits{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(d, d.Content().First().Attrs().String("tone"))
	// Output: doc(callout(paragraph("Mind the gap"))) warning
}
