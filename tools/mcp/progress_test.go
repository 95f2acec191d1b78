package mcp_test

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/tools"
	"github.com/stet-engine/stet/tools/folder"
	"github.com/stet-engine/stet/tools/mcp"
)

func TestLongWorkOnAFolderReportsProgress(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "a.md"), []byte("Acme\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	files, err := folder.Open([]string{dir}, folder.Options{Editor: editor.Options{AutoSave: true}})
	if err != nil {
		t.Fatal(err)
	}
	defer files.Close()
	slowGate := func(r tools.Request) bool {
		if r.Editor != "" {
			time.Sleep(300 * time.Millisecond) // past the quarter of a second in which nothing is reported
		}
		return true
	}
	set := tools.New(tools.Options{Library: files, Allow: slowGate, Extra: []tools.Definition{files.SearchTool()}})
	reports := make(chan *sdk.ProgressNotificationParams, 100)
	client := sdk.NewClient(&sdk.Implementation{Name: "test"}, &sdk.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, req *sdk.ProgressNotificationClientRequest) { reports <- req.Params },
	})
	session, err := client.Connect(t.Context(), overStream(t, mcp.NewServer(set, mcp.Options{})), nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	for _, call := range [][2]string{
		{"openleaf_search_files", `{"text": "Acme"}`},
		{"openleaf_edit", `{"under": ".", "ops": [{"op": "replace", "text": "Acme", "plain": "Apex"}]}`},
	} {
		params := &sdk.CallToolParams{Name: call[0], Arguments: json.RawMessage(call[1]), Meta: sdk.Meta{"progressToken": call[0]}}
		if result, err := session.CallTool(t.Context(), params); err != nil || result.IsError {
			t.Fatalf("%s: %+v, %v", call[0], result, err)
		}
		for isOwn := false; !isOwn; { // the call before may have reported more than once
			select {
			case report := <-reports:
				isOwn = report.ProgressToken == call[0]
				if report.Progress < 1 || report.Progress > report.Total {
					t.Errorf("%s has reported %+v", call[0], report)
				}
			case <-time.After(time.Minute):
				t.Fatalf("%s has reported no progress", call[0])
			}
		}
	}
}
