// Package tools offers editors to an agent as a catalog of JSON tools.
//
// A tool is a plain value that any transport can publish. It only translates:
// the guards are in package editor. Every call passes one permission gate, never
// panics, and answers with an envelope:
//
//	{"ok":true, …}
//	{"ok":false, "error":"stale-handle", "message":"…"}
package tools

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/editor/review"
	"github.com/stet-engine/stet/internal/joint"
	"github.com/stet-engine/stet/internal/sibling"
)

// DefaultPrefix starts every tool's name unless the host sets another.
const DefaultPrefix = "openleaf_"

// Bounds of [Options.MaxChars].
const (
	DefaultMaxChars = 32000
	MinMaxChars     = 1500
)

// Options configures a [Set]. The zero Options allow everything.
type Options struct {
	// Allow is asked before every call, and refuses it by returning false or
	// panicking. Nil allows all.
	Allow func(Request) bool
	// After, if set, is told of each call once its reply is ready, for logs and metrics.
	// The reply waits for it, and a panic in it is ignored.
	After func(Report)
	// Prefix replaces [DefaultPrefix].
	Prefix string
	// MaxChars caps the content of a result. It is held between [MinMaxChars]
	// and [DefaultMaxChars], which is also what zero means. A character of a script
	// that takes a model more tokens, such as Japanese, counts as three, and an emoji as four.
	MaxChars int
	// Library has more editors, which it opens on demand.
	Library Library
	// Extra is the host's own tools.
	Extra []Definition
	// Offer, if set, leaves out of the catalog the tools for which it is false.
	Offer func(Definition) bool

	// Approvals, if set, makes each write to a document wait for its owner.
	Approvals *review.Approvals
	// Review, if set, logs agents' runs, and keeps what the next two bring.
	Review *review.Desk
	// Comments adds the tools for comment threads. It needs Review.
	Comments bool
	// Proposals sends each agent's reads and writes to a draft of its own, and adds
	// the tools that submit and discard it. It needs Review.
	Proposals bool
	// Author is the name that agents' runs, comments and proposals carry; "agent" if empty.
	Author string
}

// A Request is what the permission gate is asked about.
type Request struct {
	Tool     string // with its prefix
	Editor   string // the id that the call names, or ""
	ReadOnly bool   // the tool changes nothing
	Agent    string // who calls; see [Set.As]
	// Context is the call's, with whatever the host has put in it, such as a user.
	Context context.Context
}

// A Report tells a host how a call went.
type Report struct {
	Request
	Reply    Reply
	Duration time.Duration
	// Err is why the call failed, with all that the reply keeps from the model. For a call
	// that succeeded, it is any fault that the call went on without, or nil.
	Err error
}

type agentKey struct{}

// AgentOf returns the name of the agent whose call has the context ctx, or "".
func AgentOf(ctx context.Context) string {
	agent, _ := ctx.Value(agentKey{}).(string)
	return agent
}

// ReadOnly is an [Options.Allow] that permits only the tools that change nothing.
func ReadOnly(r Request) bool { return r.ReadOnly }

// Annotations are hints to a client about a tool.
type Annotations struct {
	ReadOnly         bool `json:"readOnlyHint"`         // it changes nothing
	UntrustedContent bool `json:"untrustedContentHint"` // its result can quote a document
	Consequential    bool `json:"consequentialHint"`    // it changes what a person will rely on
	Additive         bool `json:"-"`                    // it takes nothing away, so MCP does not call it destructive
}

// A Tool is an entry of the catalog, ready to publish.
type Tool struct {
	Name        string          `json:"name"`
	Title       string          `json:"title"`
	Description string          `json:"description"`
	InputSchema json.RawMessage `json:"inputSchema"`
	Annotations Annotations     `json:"annotations"`
	// Handler takes any JSON, and goes through the gate.
	Handler func(ctx context.Context, args json.RawMessage) Reply `json:"-"`
}

// A Definition declares a tool.
type Definition struct {
	Name        string // without the prefix
	Title       string
	Description string
	Annotations Annotations
	// Input is the schema of an object. A property called "id" names an editor.
	Input *jsonschema.Schema
	// Run gets a call that is permitted and fits Input. It returns a value that
	// marshals to a JSON object, or an [*Error] or an error of package editor.
	// The text of any other error goes only to [Options.After].
	Run func(ctx context.Context, c *Call) (any, error)
	// UsesWrite says that a consequential tool acts only through [Call.Write], so
	// that approvals show its diff and proposals stage it. Any other is put to the
	// owner with its arguments before it runs, and is left out of the catalog where
	// there are proposals but no approvals.
	UsesWrite bool
}

// A Set is a catalog of tools over some editors, for one agent. It is safe for
// concurrent use.
type Set struct {
	*shared
	agent string
}

type shared struct {
	opts    Options
	catalog []*entry
	editors registry
	files   joint.Files // nil unless the library is a folder
}

type entry struct {
	Definition
	name    string // with the prefix
	schema  json.RawMessage
	input   *validator
	own     bool // it is not one of Options.Extra
	aside   bool // it writes to the review store, never to a document
	unbound bool // its id names a file that is yet to be
}

// unstaged reports whether e acts in ways that neither a diff nor a draft can hold.
func (e *entry) unstaged() bool { return e.Annotations.Consequential && !e.UsesWrite && !e.aside }

// New returns the tools over editors. It panics if the schema of one of
// opts.Extra is not valid, or if opts has Comments or Proposals without Review.
func New(opts Options, editors ...*editor.Editor) *Set {
	opts.Prefix = cmp.Or(opts.Prefix, DefaultPrefix)
	opts.MaxChars = min(max(cmp.Or(opts.MaxChars, DefaultMaxChars), MinMaxChars), DefaultMaxChars)
	opts.Author = cmp.Or(opts.Author, "agent")
	s := &Set{&shared{opts: opts}, "agent-" + rand.Text()[:8]}
	entries := builtin()
	if s.files, _ = sibling.Find[joint.Files](opts.Library); s.files != nil {
		entries = withFiles(entries)
	}
	entries = withReview(entries, opts)
	for _, d := range opts.Extra {
		entries = append(slices.Clip(entries), compile(d))
	}
	for _, e := range entries {
		if opts.Proposals && opts.Approvals == nil && e.unstaged() {
			continue
		}
		if opts.Offer == nil || opts.Offer(e.Definition) {
			e.name = opts.Prefix + e.Name
			s.catalog = append(s.catalog, &e)
		}
	}
	for _, e := range editors {
		s.Add(e)
	}
	return s
}

func compile(d Definition) entry {
	schema, err := json.Marshal(portable(d.Input))
	if err != nil {
		panic("tools: schema of " + d.Name + ": " + err.Error())
	}
	return entry{Definition: d, schema: schema, input: newValidator(d.Input)}
}

// As returns the same tools and editors for the named agent, such as another
// connection. See [editor.Editor.As].
func (s *Set) As(agent string) *Set { return &Set{s.shared, agent} }

// Tools returns the catalog.
func (s *Set) Tools() []Tool {
	tools := make([]Tool, len(s.catalog))
	for i, e := range s.catalog {
		tools[i] = Tool{e.name, e.Title, s.named(e.Description), json.RawMessage(s.named(string(e.schema))), e.Annotations,
			func(ctx context.Context, args json.RawMessage) Reply { return s.Call(ctx, e.name, args) }}
	}
	return tools
}

// named returns text of ours with the tools that it mentions under their names in s.
func (s *Set) named(text string) string {
	return strings.ReplaceAll(text, DefaultPrefix, s.opts.Prefix)
}

func (s *Set) lookup(name string) *entry {
	for _, e := range s.catalog {
		if e.name == name {
			return e
		}
	}
	return nil
}
