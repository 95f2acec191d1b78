package markdown_test

import (
	"fmt"
	"log"

	"github.com/stet-engine/stet/doc/markdown"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/transform"
)

func ExampleSource_Save() {
	file := "> Return it within __30\n> days__ &mdash; no later.\n"
	source, err := markdown.Open([]byte(file), limit.Limits{})
	if err != nil {
		log.Fatal(err)
	}
	tr := transform.New(source.Doc())
	if err := tr.InsertText(19, 21, "60"); err != nil {
		log.Fatal(err)
	}
	saved, respelled, err := source.Save(tr.Doc(), nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s%v\n", saved.Bytes(), respelled)
	// Output:
	// > Return it within __60
	// > days__ &mdash; no later.
	// false
}

func ExampleRender() {
	d, err := markdown.Parse("Notes\n=====\n+ _one_\n+ two", limit.Limits{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(markdown.Render(d.Content()))
	// Output:
	// # Notes
	//
	// - *one*
	// - two
}

func ExampleDialect_Open() {
	mkdocs, _ := markdown.LookupDialect("mkdocs")
	source, err := mkdocs.Open([]byte("!!! tip \"Soil\"\n    Dig in {{ mulch }}.\n"), limit.Limits{})
	if err != nil {
		log.Fatal(err)
	}
	tip := source.Doc().Content().First()
	fmt.Println(tip)
	fmt.Println(markdown.SyntaxOf(tip))
	// Output:
	// container(title("Soil"), paragraph("Dig in ", template, "."))
	// {admonition false} true
}
