package tools_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"

	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/tools"
)

func Example() {
	ed, err := editor.OpenBytes("terms.md", []byte("Refunds take _30 days_.\n"), editor.Options{})
	if err != nil {
		log.Fatal(err)
	}
	args := json.RawMessage(`{"id":"terms.md","ops":[{"op":"replace","text":"30","html":"60"}]}`)

	reader := tools.New(tools.Options{Allow: tools.ReadOnly}, ed)
	fmt.Println(reader.Call(context.Background(), "openleaf_edit", args).Error)

	tools.New(tools.Options{}, ed).Call(context.Background(), "openleaf_edit", args)
	fmt.Printf("%s", ed.Bytes())
	// Output:
	// refused
	// Refunds take _60 days_.
}
