package mcp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/editor/review"
	"github.com/stet-engine/stet/tools"
	"github.com/stet-engine/stet/tools/mcp"
)

// An asking is a server that asks, with a client that answers by hand.
type asking struct {
	*review.Approvals
	*mcp.Server
	t       *testing.T
	editor  *editor.Editor
	session *sdk.ClientSession
}

func newAsking(t *testing.T) *asking {
	e, err := editor.OpenBytes("a.md", []byte("one two\n"), editor.Options{})
	if err != nil {
		t.Fatal(err)
	}
	approvals := review.NewApprovals(mcp.Approver, nil)
	return &asking{Approvals: approvals, Server: mcp.NewServer(tools.New(tools.Options{Approvals: approvals}, e), mcp.Options{}), t: t, editor: e}
}

func (a *asking) connect(transport sdk.Transport) {
	client := sdk.NewClient(&sdk.Implementation{Name: "test"}, &sdk.ClientOptions{
		MultiRoundTrip:     &sdk.MultiRoundTripOptions{Disabled: true},
		ElicitationHandler: func(context.Context, *sdk.ElicitRequest) (*sdk.ElicitResult, error) { return nil, io.EOF },
	})
	var err error
	if a.session, err = client.Connect(a.t.Context(), transport, nil); err != nil {
		a.t.Fatal(err)
	}
	a.t.Cleanup(func() { a.session.Close() })
}

// edit replaces a word, with the answer to an earlier question if state is set.
func (a *asking) edit(word, state string, answer review.Answer) *sdk.CallToolResult {
	a.t.Helper()
	p := &sdk.CallToolParams{Name: "openleaf_edit", RequestState: state,
		Arguments: json.RawMessage(fmt.Sprintf(`{"id":"a.md","ops":[{"op":"replace","text":%q,"html":"X"}]}`, word))}
	if state != "" {
		p.InputResponses = sdk.InputResponseMap{"answer": &sdk.ElicitResult{Action: "accept", Content: map[string]any{"answer": answer}}}
	}
	result, err := a.session.CallTool(a.t.Context(), p)
	if err != nil {
		a.t.Fatal(err)
	}
	return result
}

func (a *asking) want(text string, waiting, grants int) {
	a.t.Helper()
	synctest.Wait()
	if list, _ := a.Grants().List(); string(a.editor.Bytes()) != text || len(a.Waiting()) != waiting || len(list) != grants {
		a.t.Fatalf("the text is %q, with %d asks and the grants %v", a.editor.Bytes(), len(a.Waiting()), list)
	}
}

func TestRoundTrips(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := newAsking(t)
		a.connect(overStream(t, a.Server))
		refused := func(why string, r *sdk.CallToolResult) {
			t.Helper()
			if !r.IsError {
				t.Fatalf("%s was not refused", why)
			}
		}
		state := a.edit("one", "", "").RequestState
		a.want("one two\n", 1, 0)
		refused("an answer for other arguments", a.edit("two", state, review.Always))
		refused("a state used twice", a.edit("one", state, review.Always))
		refused("an unknown answer", a.edit("one", a.edit("one", "", "").RequestState, "yes"))
		a.want("one two\n", 0, 0)

		for range review.MaxAsks {
			state = a.edit("one", "", "").RequestState
		}
		refused("one ask too many", a.edit("one", "", ""))
		time.Sleep(mcp.AskTimeout)
		a.want("one two\n", 0, 0)
		refused("a late answer", a.edit("one", state, review.Always))

		var released string
		for range review.MaxAsks - 1 {
			released = a.edit("two", "", "").RequestState
		}
		state = a.edit("one", "", "").RequestState
		a.edit("one", state, review.Always)
		a.want("X two\n", 0, 1) // their clients may have given up
		refused("an answer given twice", a.edit("one", state, review.Once))
		a.edit("two", released, "")
		a.want("X X\n", 0, 1)
	})
}

func TestStoppingEndsAsks(t *testing.T) {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	a := newAsking(t)
	ctx, stop := context.WithCancel(t.Context())
	go a.ServeListener(ctx, l, token)
	a.connect(&sdk.StreamableClientTransport{Endpoint: "http://" + l.Addr().String(), HTTPClient: &http.Client{Transport: headers{"Authorization": "Bearer " + token}}})
	if a.edit("one", "", ""); len(a.Waiting()) != 1 {
		t.Fatal("nothing waits")
	}
	stop()
	for deadline := time.Now().Add(time.Minute); len(a.Waiting()) > 0; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the ask outlived the server")
		}
	}
}
