package mcp_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stet-engine/stet/editor/review"
	"github.com/stet-engine/stet/tools"
	"github.com/stet-engine/stet/tools/mcp"
)

const (
	initialized = `{"jsonrpc":"2.0","method":"notifications/initialized"}`
	callWait    = `{"jsonrpc":"2.0","id":"w","method":"tools/call","params":{"name":"openleaf_wait"}}`
	cancelWait  = `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":"w"}}`
	ping        = `{"jsonrpc":"2.0","id":9,"method":"ping"}`
)

// exchange sends lines after the handshake, and returns the id and error code of each
// answer but the handshake's, sorted.
func exchange(t *testing.T, s *mcp.Server, lines ...string) (answers []string) {
	t.Helper()
	var out bytes.Buffer
	in := strings.Join(append([]string{initialize, initialized}, lines...), "\r\n")
	if err := s.Serve(t.Context(), strings.NewReader(in), &out); err != nil {
		t.Fatal(err)
	}
	type response struct {
		ID    json.RawMessage
		Error struct{ Code int }
	}
	for line := range bytes.Lines(out.Bytes()) {
		var one response
		var batch []response
		if json.Unmarshal(line, &batch) == nil {
			answers = append(answers, fmt.Sprint("batch of ", len(batch)))
		} else if err := json.Unmarshal(line, &one); err != nil {
			t.Fatal(err)
		} else if string(one.ID) != "1" {
			answers = append(answers, fmt.Sprintf("%s %d", one.ID, one.Error.Code))
		}
	}
	slices.Sort(answers)
	return answers
}

func TestABadLineDoesNotEndTheServer(t *testing.T) {
	for line, want := range map[string]string{
		`{"jsonrpc":`:                           "null -32700",
		"hello \xff":                            "null -32700",
		`42`:                                    "null -32600",
		`null`:                                  "null -32600",
		`[]`:                                    "null -32600",
		`{"id":"x","method":"ping"}`:            `"x" -32600`,
		`{"jsonrpc":"2.0","id":{},"method":""}`: "null -32600",
		`"` + strings.Repeat("x", 9000) + `"`:   "null -32600",
		`[1,{"jsonrpc":"2.0","id":2,"method":"ping"},` + cancelWait + `]`: "batch of 2",
	} {
		got := exchange(t, newServer(t, mcp.Options{MaxMessageBytes: 1000}), line, "", ping)
		if want := slices.Sorted(slices.Values([]string{want, "9 0"})); !slices.Equal(got, want) {
			t.Errorf("%.60q: got %q, want %q", line, got, want)
		}
	}
}

// waiting returns a server whose tool "wait" closes started, and runs until it is cancelled.
func waiting(started chan struct{}) *mcp.Server {
	wait := tools.Definition{Name: "wait", Input: tools.Object(), Run: func(ctx context.Context, _ *tools.Call) (any, error) {
		close(started)
		<-ctx.Done()
		return nil, ctx.Err()
	}}
	return mcp.NewServer(tools.New(tools.Options{Extra: []tools.Definition{wait}}), mcp.Options{})
}

func TestACancelledCallIsNotAnswered(t *testing.T) {
	if got := exchange(t, waiting(make(chan struct{})), callWait, cancelWait, ping); !slices.Equal(got, []string{"9 0"}) {
		t.Errorf("over a stream, got %q", got)
	}

	started := make(chan struct{})
	server := httptest.NewServer(waiting(started).Handler(token))
	defer server.Close()
	session, _, _ := post(t, server, token, "", initialize)
	post(t, server, token, session, initialized)
	answer := make(chan string)
	go func() { _, _, body := post(t, server, token, session, callWait); answer <- body }()
	<-started
	post(t, server, token, session, cancelWait)
	if body := <-answer; body != "" {
		t.Errorf("over HTTP, got %q", body)
	}
}

// post sends a message, and returns the session, status and body of the response.
func post(t *testing.T, server *httptest.Server, token, session, message string) (string, int, string) {
	r, _ := http.NewRequest("POST", server.URL, strings.NewReader(message))
	r.Header = http.Header{"Authorization": {"Bearer " + token}, "Content-Type": {"application/json"},
		"Accept": {"application/json, text/event-stream"}, "Mcp-Session-Id": {session}}
	response, err := server.Client().Do(r)
	if err != nil {
		t.Error(err)
		return "", 0, ""
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return response.Header.Get("Mcp-Session-Id"), response.StatusCode, string(body)
}

func TestUsersReachTheGate(t *testing.T) {
	callers := make(chan [2]string, 1)
	set := tools.New(tools.Options{Allow: func(r tools.Request) bool {
		callers <- [2]string{mcp.UserOf(r.Context), r.Agent}
		return true
	}})
	server := httptest.NewServer(mcp.NewServer(set, mcp.Options{}).HandlerFor(func(_ context.Context, token string) (string, error) {
		if token == "down" {
			return "", errors.New("hunter2")
		}
		if user, ok := strings.CutPrefix(token, "of "); ok {
			return user, nil
		}
		return "", mcp.ErrBadToken
	}))
	t.Cleanup(server.Close)
	agents := map[string]bool{}
	for _, version := range []string{"2025-11-25", "2026-07-28"} {
		for _, user := range []string{"ann", "bob"} {
			client := &http.Client{Transport: headers{"Authorization": "Bearer of " + user}}
			call(t, connect(t, &sdk.StreamableClientTransport{Endpoint: server.URL, HTTPClient: client}, version), "list_editors", `{}`)
			got := <-callers
			if got[0] != user || agents[got[1]] {
				t.Errorf("%s, %s: the gate saw %q, after the agents %v", version, user, got, agents)
			}
			agents[got[1]] = true
		}
	}
	session, _, _ := post(t, server, "of ann", "", initialize)
	for token, want := range map[string]int{"of ann": 200, "of bob": 403, "other": 401, "down": 503} {
		if _, status, body := post(t, server, token, session, ping); status != want || strings.Contains(body, "hunter2") {
			t.Errorf("the token %q in ann's session gets %d %s, want %d", token, status, body, want)
		}
	}
}

func TestOnlyWhatRemovesIsDestructive(t *testing.T) {
	set := tools.New(tools.Options{Review: review.New(review.Memory(), review.Options{}), Comments: true})
	list, err := connect(t, overStream(t, mcp.NewServer(set, mcp.Options{})), "").ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, tool := range list.Tools {
		if *tool.Annotations.DestructiveHint {
			got = append(got, strings.TrimPrefix(tool.Name, tools.DefaultPrefix))
		}
	}
	if want := []string{"apply_command", "edit", "insert_html", "replace_at"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
