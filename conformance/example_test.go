package conformance_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/stet-engine/stet/conformance"
)

// bare is an implementation that can list editors, and mount none.
type bare struct{}

func (bare) Start(context.Context, conformance.Setup) (conformance.Session, error) {
	return bare{}, nil
}

func (bare) Mount(context.Context, conformance.Editor) error {
	return fmt.Errorf("%w: no editors yet", conformance.ErrUnsupported)
}

func (bare) Call(context.Context, string, json.RawMessage) (json.RawMessage, error) {
	return json.RawMessage(`{"ok":true,"editors":[]}`), nil
}

func (bare) Author(context.Context, conformance.Action) error { return conformance.ErrUnsupported }

func (bare) Snapshot(context.Context, conformance.View, string) (string, error) {
	return "", conformance.ErrUnsupported
}

func (bare) Close() error { return nil }

func ExampleRun() {
	cases, err := conformance.Read(strings.NewReader(`
{"id":"none","rules":["EDITOR-LIST"],"steps":[{"call":"openleaf_list_editors","result":{"editors":[]}}]}
{"id":"one","rules":["EDITOR-LIST"],"editors":[{"id":"post"}],"steps":[{"call":"openleaf_list_editors","result":{"editors":[{"id":"post"}]}}]}
`), "mine.jsonl")
	if err != nil {
		log.Fatal(err)
	}
	if err := conformance.Run(context.Background(), bare{}, cases).WriteText(os.Stdout); err != nil {
		log.Fatal(err)
	}
	// Output:
	// Rules:
	//   ok  EDITOR-LIST  1/2
	//
	// SKIP one (mine.jsonl:3) [EDITOR-LIST]
	//     editor 0: unsupported: no editors yet
	//
	// 1 passed, 0 failed, 1 skipped
}

func ExampleReplay() {
	in := strings.NewReader(`{"id":"none","steps":[{"call":"openleaf_list_editors"}]}`)
	if err := conformance.Replay(context.Background(), bare{}, in, os.Stdout); err != nil {
		log.Fatal(err)
	}
	// Output:
	// {"id":"none","steps":[{"call":"openleaf_list_editors","result":{"ok":true,"editors":[]}}]}
}
