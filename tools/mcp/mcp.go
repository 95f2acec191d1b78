// Package mcp serves a [tools.Set] by the Model Context Protocol, over standard
// input and output or streamable HTTP, to clients of old and new versions of the
// protocol.
//
// A tool's envelope is both the text and the structured content of its result,
// and a failure sets isError. [Approver] puts a write to the client's user first.
package mcp

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/parallel"
	"github.com/stet-engine/stet/tools"
)

// DefaultMaxMessageBytes is what a zero [Options.MaxMessageBytes] means.
const DefaultMaxMessageBytes = 16 << 20

// AgentHeader is the HTTP header by which a client with no session can keep
// itself apart from other clients of the same name.
const AgentHeader = "Stet-Agent"

// Options configures a [Server].
type Options struct {
	// Name and Version say what the server is; "stet" and "devel" if empty.
	Name, Version string
	// Instructions tell a model how to use the server.
	Instructions string
	// MaxMessageBytes bounds one message from a client.
	MaxMessageBytes int
}

// A Server offers one set of tools to any number of clients. Each connection is
// an agent of its own: see [tools.Set.As]. Over HTTP the newest protocol has no
// connections, and an agent is a client's name, version and [AgentHeader].
type Server struct {
	set   *tools.Set
	opts  Options
	sdk   *sdk.Server
	salt  string // keeps the names of agents from repeating in another run
	trips trips

	exchanges exchanges
}

// NewServer returns a server of the tools in set.
func NewServer(set *tools.Set, opts Options) *Server {
	opts.MaxMessageBytes = cmp.Or(opts.MaxMessageBytes, DefaultMaxMessageBytes)
	s := &Server{set: set, opts: opts, salt: rand.Text()}
	s.sdk = sdk.NewServer(&sdk.Implementation{Name: cmp.Or(opts.Name, "stet"), Version: cmp.Or(opts.Version, "devel")},
		&sdk.ServerOptions{Instructions: opts.Instructions, Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}}})
	for _, t := range set.Tools() {
		s.sdk.AddTool(publish(t), s.call)
	}
	return s
}

// publish returns t as the protocol describes a tool. It has no output schema,
// because clients would hold failures to that too.
func publish(t tools.Tool) *sdk.Tool {
	hints := t.Annotations
	return &sdk.Tool{
		Name:        t.Name,
		Title:       t.Title,
		Description: t.Description,
		InputSchema: t.InputSchema,
		Annotations: &sdk.ToolAnnotations{Title: t.Title, ReadOnlyHint: hints.ReadOnly, IdempotentHint: hints.ReadOnly,
			DestructiveHint: new(!hints.ReadOnly && !hints.Additive), OpenWorldHint: new(false)},
		Meta: sdk.Meta{"untrustedContentHint": hints.UntrustedContent, "consequentialHint": hints.Consequential},
	}
}

func result(reply tools.Reply) *sdk.CallToolResult {
	return &sdk.CallToolResult{
		IsError:           reply.Error != "",
		Content:           []sdk.Content{&sdk.TextContent{Text: reply.String()}},
		StructuredContent: reply.JSON,
	}
}

// streamKey is the key in a context of a string that names a connection over a stream.
type streamKey struct{}

// agent names the caller: its client, and a hash of what tells its connection
// from others. A session's id is not for showing.
func (s *Server) agent(ctx context.Context, req *sdk.CallToolRequest) string {
	client := cmp.Or(req.ClientInfo(), &sdk.Implementation{})
	stream, _ := ctx.Value(streamKey{}).(string)
	var chosen string
	if req.Extra != nil {
		chosen = req.Extra.Header.Get(AgentHeader)
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", []string{s.salt, stream, req.Session.ID(), UserOf(ctx), chosen, client.Name, client.Version}))
	return fmt.Sprintf("%s-%x", doc.Abbreviate(cmp.Or(client.Name, "agent"), 40), sum[:8])
}

// withProgress returns a context in which work on many files tells the client how far it
// is, if that has asked, for as long as the request lasts.
func withProgress(ctx context.Context, req *sdk.CallToolRequest) context.Context {
	token := req.Params.GetProgressToken()
	if token == nil {
		return ctx
	}
	return parallel.WithProgress(ctx, func(done, total int) {
		if ctx.Err() == nil { // and if it cannot be sent, the call still goes on
			_ = req.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{ProgressToken: token, Progress: float64(done), Total: float64(total)})
		}
	})
}
