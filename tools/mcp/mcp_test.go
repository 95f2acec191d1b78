package mcp_test

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/tools"
	"github.com/stet-engine/stet/tools/folder"
	"github.com/stet-engine/stet/tools/mcp"
)

const (
	token      = "the-token"
	initialize = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`
)

func Example() {
	files, err := folder.Open([]string{"docs"}, folder.Options{Editor: editor.Options{AutoSave: true}})
	if err != nil {
		log.Fatal(err)
	}
	defer files.Close()
	set := tools.New(tools.Options{Library: files, Extra: []tools.Definition{files.SearchTool()}})
	if err := mcp.NewServer(set, mcp.Options{}).Serve(context.Background(), os.Stdin, os.Stdout); err != nil {
		log.Print(err)
	}
}

func newServer(t *testing.T, opts mcp.Options) *mcp.Server {
	e, err := editor.OpenBytes("a.md", []byte("free for 30 days\n"), editor.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return mcp.NewServer(tools.New(tools.Options{}, e), opts)
}

// headers is a transport that adds itself to each request.
type headers map[string]string

func (h headers) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	for name, value := range h {
		r.Header.Set(name, value)
	}
	return http.DefaultTransport.RoundTrip(r)
}

func overStream(t *testing.T, s *mcp.Server) sdk.Transport {
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	go s.Serve(t.Context(), serverIn, serverOut)
	return &sdk.IOTransport{Reader: clientIn, Writer: clientOut}
}

func overHTTP(t *testing.T, s *mcp.Server, agent string) sdk.Transport {
	server := httptest.NewServer(s.Handler(token))
	t.Cleanup(server.Close)
	return &sdk.StreamableClientTransport{Endpoint: server.URL,
		HTTPClient: &http.Client{Transport: headers{"Authorization": "Bearer " + token, mcp.AgentHeader: agent}}}
}

func connect(t *testing.T, transport sdk.Transport, version string) *sdk.ClientSession {
	t.Helper()
	client := sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, nil)
	session, err := client.Connect(t.Context(), transport, &sdk.ClientSessionOptions{ProtocolVersion: version})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { session.Close() })
	return session
}

type envelope struct {
	Error   tools.Token
	Matches []struct{ Handle string }
}

func call(t *testing.T, session *sdk.ClientSession, tool, args string) (e envelope) {
	t.Helper()
	result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: tools.DefaultPrefix + tool, Arguments: json.RawMessage(args)})
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal([]byte(result.Content[0].(*sdk.TextContent).Text), &e); err != nil || result.IsError != (e.Error != "") {
		t.Fatalf("%s answered %+v (%v)", tool, result, err)
	}
	return e
}

func TestEachConnectionIsAnAgent(t *testing.T) {
	for name, dial := range map[string]func(*testing.T, *mcp.Server, string) *sdk.ClientSession{
		"stream": func(t *testing.T, s *mcp.Server, _ string) *sdk.ClientSession {
			return connect(t, overStream(t, s), "")
		},
		"session": func(t *testing.T, s *mcp.Server, _ string) *sdk.ClientSession {
			return connect(t, overHTTP(t, s, ""), "2025-11-25")
		},
		"no session": func(t *testing.T, s *mcp.Server, agent string) *sdk.ClientSession {
			return connect(t, overHTTP(t, s, agent), "2026-07-28")
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newServer(t, mcp.Options{})
			me, other := dial(t, s, "me"), dial(t, s, "other")
			find := `{"id":"a.md","text":"for 30 days"}`
			mine, theirs := call(t, me, "find_text", find).Matches[0].Handle, call(t, other, "find_text", find).Matches[0].Handle
			call(t, me, "edit", `{"id":"a.md","ops":[{"op":"replace","text":"30","html":"60"}]}`)
			if got := call(t, other, "replace_at", `{"id":"a.md","html":"x","handle":"`+theirs+`"}`).Error; got != tools.StaleHandle {
				t.Errorf("writing over another's change gives %q", got)
			}
			if got := call(t, me, "replace_at", `{"id":"a.md","html":"x","handle":"`+mine+`"}`).Error; got != "" {
				t.Errorf("writing over one's own change gives %q", got)
			}
		})
	}
}

func TestAnnotations(t *testing.T) {
	want := map[string]tools.Tool{}
	for _, tool := range tools.New(tools.Options{}).Tools() {
		want[tool.Name] = tool
	}
	list, err := connect(t, overStream(t, newServer(t, mcp.Options{})), "").ListTools(t.Context(), nil)
	if err != nil || len(list.Tools) != len(want) {
		t.Fatalf("listed %+v (%v), want %d tools", list, err, len(want))
	}
	for _, tool := range list.Tools {
		hints, a := want[tool.Name].Annotations, tool.Annotations
		if a.Title != want[tool.Name].Title || a.ReadOnlyHint != hints.ReadOnly || *a.DestructiveHint == hints.ReadOnly || *a.OpenWorldHint ||
			tool.Meta["untrustedContentHint"] != hints.UntrustedContent || tool.Meta["consequentialHint"] != hints.Consequential {
			t.Errorf("%s has %+v and %v, want %+v", tool.Name, a, tool.Meta, hints)
		}
	}
}

func TestHTTPGuards(t *testing.T) {
	s := newServer(t, mcp.Options{MaxMessageBytes: 1000})
	server, tokenless := httptest.NewServer(s.Handler(token)), httptest.NewServer(s.Handler(""))
	defer server.Close()
	defer tokenless.Close()
	for _, test := range []struct {
		name string
		edit func(*http.Request)
		want int
	}{
		{"plain", func(*http.Request) {}, 200},
		{"own origin", func(r *http.Request) { r.Header.Set("Origin", server.URL) }, 200},
		{"no token", func(r *http.Request) { r.Header.Del("Authorization") }, 401},
		{"wrong token", func(r *http.Request) { r.Header.Set("Authorization", "Bearer the") }, 401},
		{"wrong scheme", func(r *http.Request) { r.Header.Set("Authorization", "Basic "+token) }, 401},
		{"empty token", func(r *http.Request) {
			r.URL.Host = tokenless.Listener.Addr().String()
			r.Header.Set("Authorization", "Bearer ")
		}, 401},
		{"other origin", func(r *http.Request) { r.Header.Set("Origin", "https://other.example") }, 403},
		{"null origin", func(r *http.Request) { r.Header.Set("Origin", "null") }, 403},
		{"other origin on GET", func(r *http.Request) { r.Method = "GET"; r.Header.Set("Origin", "https://other.example") }, 403},
		{"rebound name", func(r *http.Request) { r.Host = "other.example"; r.Header.Set("Origin", "http://other.example") }, 403},
		{"large body", func(r *http.Request) {
			r.Body, r.ContentLength = io.NopCloser(strings.NewReader(strings.Repeat(" ", 1000)+initialize)), -1
		}, 413},
	} {
		r, _ := http.NewRequest("POST", server.URL+"/mcp", strings.NewReader(initialize))
		r.Header = http.Header{"Authorization": {"Bearer " + token}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
		test.edit(r)
		response, err := server.Client().Do(r)
		if err != nil {
			t.Fatal(err)
		}
		response.Body.Close()
		if response.StatusCode != test.want {
			t.Errorf("%s: status %d, want %d", test.name, response.StatusCode, test.want)
		}
	}
}

func TestCallsBeforeTheEndOfInputAreAnswered(t *testing.T) {
	slow := tools.Definition{Name: "slow", Input: tools.Object(), Run: func(ctx context.Context, _ *tools.Call) (any, error) {
		time.Sleep(50 * time.Millisecond)
		return map[string]bool{"finished": true}, ctx.Err()
	}}
	in := strings.NewReader(initialize + `
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"openleaf_slow"}}
`)
	var out bytes.Buffer
	err := mcp.NewServer(tools.New(tools.Options{Extra: []tools.Definition{slow}}), mcp.Options{}).Serve(t.Context(), in, &out)
	if err != nil || !strings.Contains(out.String(), `"structuredContent":{"ok":true,"finished":true}`) {
		t.Errorf("Serve() = %v, having written %s", err, &out)
	}
}
