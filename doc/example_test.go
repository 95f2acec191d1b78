package doc_test

import (
	"fmt"
	"log"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/limit"
)

func Example() {
	schema, err := doc.NewSchema(doc.Spec{Nodes: []doc.NodeSpec{
		{Name: "doc", Content: "line+"},
		{Name: "line", Content: "text*"},
		{Name: "text"},
	}})
	if err != nil {
		log.Fatal(err)
	}
	d, err := schema.ParseDoc([]byte(`{"type":"doc","content":[{"type":"line","content":[{"type":"text","text":"🌿 green tea"}]}]}`), limit.Limits{})
	if err != nil {
		log.Fatal(err)
	}
	for hit := range d.Search(doc.Query{Text: "green "}, 0) {
		edited, err := d.Replace(hit.From, hit.To, doc.Slice{})
		fmt.Println(hit.From, hit.To, edited, err)
	}
	// Output: 4 10 doc(line("🌿 tea")) <nil>
}
