package host_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/stet-engine/stet/doc/schemas"
	"github.com/stet-engine/stet/host"
	"github.com/stet-engine/stet/store/sqlstore"
	"github.com/stet-engine/stet/tools"
)

// From stored JSON to an agent's edit, and back.
func Example() {
	ctx := context.Background()
	dir, err := os.MkdirTemp("", "stet")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	db, err := sqlstore.Open(ctx, filepath.Join(dir, "stet.db"))
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()

	docs := host.New(db, schemas.Tiptap(), host.Options{})
	stored := `{"type":"doc","content":[{"type":"paragraph","attrs":{"id":"p1"},"content":[
		{"type":"text","text":"Ask "},{"type":"mention","attrs":{"id":"u1","label":"Alice"}},{"type":"text","text":" now"}]}]}`
	if err := docs.Create(ctx, "notes", []byte(stored)); err != nil {
		log.Fatal(err)
	}

	// This is a tool call as a model makes it.
	set := tools.New(tools.Options{Library: docs}).As("assistant")
	args := `{"id":"notes","ops":[{"op":"replace","text":"Ask","scope":"block","markdown":"Call @Alice"}]}`
	if reply := set.Call(ctx, "openleaf_edit", json.RawMessage(args)); reply.Error != "" {
		log.Fatal(reply)
	}

	ed, release, err := docs.Open(ctx, "notes")
	if err != nil {
		log.Fatal(err)
	}
	defer release()
	fmt.Printf("%s\n", ed.Doc().AppendJSON(nil))
	// Output:
	// {"type":"doc","content":[{"type":"paragraph","attrs":{"id":"p1"},"content":[{"type":"text","text":"Call "},{"type":"mention","attrs":{"id":"u1","label":"Alice"}}]}]}
}
