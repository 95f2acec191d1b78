package editor_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/sanitize"
)

func Example() {
	// editor.Open does the same for a file on disk, which Save then writes.
	ed, err := editor.OpenBytes("terms.html", []byte("<P class=fine>Refunds take 30&#32;days&hellip;"), editor.Options{})
	if err != nil {
		log.Fatal(err)
	}
	hits := ed.Find("30 days")
	if err := ed.Replace(hits[0].Handle, sanitize.HTML("<em onclick=steal()>forever</em>")); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n", ed.Bytes())

	err = ed.Replace(hits[0].Handle, sanitize.Text("a month"))
	fmt.Println(errors.Is(err, editor.ErrStale))
	// Output:
	// <P class=fine>Refunds take <em>forever</em>&hellip;
	// true
}

func ExampleEditor_Edit() {
	ed, err := editor.OpenBytes("notes.md", []byte("# Acme\n\n* try __Acme__\n"), editor.Options{})
	if err != nil {
		log.Fatal(err)
	}
	result, err := ed.Edit(
		editor.Op{Kind: editor.Replace, Target: editor.Target{Text: "Acme", All: true}, Content: sanitize.Text("Acme Cloud")},
		editor.Op{Kind: editor.Insert, Target: editor.Target{Text: "try", Scope: editor.ScopeItem}, Position: editor.After, Content: sanitize.Markdown("buy it")},
	)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d renamed\n%s", result.Ops[0].Count, ed.Bytes())
	// Output:
	// 2 renamed
	// # Acme Cloud
	//
	// * try __Acme Cloud__
	// * buy it
}
