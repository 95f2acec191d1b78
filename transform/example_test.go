package transform_test

import (
	"encoding/json"
	"fmt"
	"log"

	"github.com/stet-engine/stet/doc/htmldoc"
	"github.com/stet-engine/stet/doc/schemas"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/transform"
)

func Example() {
	d, _, _ := htmldoc.Parse(schemas.Basic(), "<p>Due in 30 days</p>", limit.Limits{})
	tr := transform.New(d)
	if err := tr.InsertText(8, 10, "60"); err != nil {
		log.Fatal(err)
	}
	steps, _ := json.Marshal(tr.Steps())
	fmt.Println(htmldoc.Render(tr.Doc()))
	fmt.Println(string(steps))
	// Output:
	// <p>Due in 60 days</p>
	// [{"stepType":"replace","from":8,"to":10,"slice":{"content":[{"type":"text","text":"60"}]}}]
}

// A step that was made for an older document is mapped over what happened since.
func ExampleParseStep() {
	d, _, _ := htmldoc.Parse(schemas.Basic(), "<p>world</p>", limit.Limits{})
	tr := transform.New(d)
	if err := tr.InsertText(1, 1, "hello "); err != nil {
		log.Fatal(err)
	}

	late, err := transform.ParseStep(d.Schema(), []byte(`{"stepType":"addMark","mark":{"type":"em"},"from":1,"to":6}`), limit.Limits{})
	if err != nil {
		log.Fatal(err)
	}
	if step, ok := late.Map(tr.Mapping()); ok {
		if err := tr.Step(step); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Println(htmldoc.Render(tr.Doc()))
	// Output: <p>hello <em>world</em></p>
}
