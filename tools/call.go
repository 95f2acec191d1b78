package tools

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/editor/review"
	"github.com/stet-engine/stet/internal/ops"
)

// A Reply is a tool's answer.
type Reply struct {
	JSON  json.RawMessage // the whole envelope
	Error Token           // empty if the call succeeded
}

// String returns the envelope.
func (r Reply) String() string { return string(r.JSON) }

// A Call is what a [Definition] runs on.
type Call struct {
	Set    *Set
	Tool   string         // with its prefix
	ID     string         // of the editor that the call names, or ""
	Editor *editor.Editor // that editor, as the calling agent sees it, or nil; with a draft, that
	Args   doc.Attrs

	ctx      context.Context
	mu       sync.Mutex // for OpenContext
	faults   []error    // that it has gone on without, for Options.After
	tool     *entry
	id       string           // ID, out of a host's reach
	live     *editor.Editor   // Editor, never a draft
	added    bool             // live came from Set.Add, not from the library
	document *review.Document // nil without Options.Review
	conflict string           // why an editor that it read is behind its file
}

// Call runs the named tool. args may be any JSON; what is not an object, or a string
// that spells one, counts as no arguments.
func (s *Set) Call(ctx context.Context, name string, args json.RawMessage) Reply {
	start := time.Now()
	c := &Call{Set: s, Tool: name, ctx: context.WithValue(ctx, agentKey{}, s.agent)}
	var reply Reply
	err := ops.Guard(func() error {
		result, err := c.run(c.ctx, args)
		if err == nil {
			reply = c.success(result)
		}
		return err
	})
	if err != nil {
		reply = c.failure(err)
	}
	if s.opts.After != nil {
		report := Report{c.request(c.tool, c.ID), reply, time.Since(start), errors.Join(append(c.faults, err)...)}
		_ = ops.Guard(func() error { s.opts.After(report); return nil })
	}
	return reply
}

func (c *Call) success(result any) Reply {
	return Reply{JSON: joinObjects(struct {
		OK       bool   `json:"ok"`
		ID       string `json:"id,omitempty"`
		Conflict string `json:"conflict,omitempty"`
	}{true, c.ID, c.conflict}, result, c.staging())}
}

// run makes the checks of the contract, in its order, and runs the tool.
func (c *Call) run(ctx context.Context, raw json.RawMessage) (any, error) {
	s := c.Set
	tool := s.lookup(c.Tool)
	if tool == nil {
		return nil, Errorf(UnknownTool, "there is no tool called %s", quote(c.Tool))
	}
	c.tool = tool
	var malformed error
	if len(bytes.TrimSpace(raw)) > 0 {
		var value any
		value, malformed = doc.ParseValue(raw)
		c.Args, _ = tool.input.meant(value).(doc.Attrs)
	}
	if tool.input.properties["id"] != nil {
		c.ID = s.canonical(c.Args.String("id"))
	}
	if err := c.permit(c.ID); err != nil {
		return nil, err
	}
	if malformed != nil {
		return nil, Errorf(InvalidArgument, "the arguments: %v", malformed)
	}
	own := slices.DeleteFunc(slices.Clone(tool.input.order), func(name string) bool { return name == "handle" })
	if err := tool.input.checkProperties("", c.Args, own); err != nil {
		return nil, err
	}
	if c.ID != "" && !tool.unbound {
		release, err := c.bind(c.ID)
		if err != nil {
			return nil, err
		}
		defer release()
	}
	if err := tool.input.checkProperties("", c.Args, []string{"handle"}); err != nil {
		return nil, err
	}
	if err := tool.input.checkNames("", c.Args); err != nil {
		return nil, err
	}
	if err := ctx.Err(); err != nil {
		return nil, fmt.Errorf("%w: the call has ended: %w", editor.ErrRefused, err)
	}
	if tool.unstaged() && s.opts.Approvals != nil {
		if err := c.askFirst(ctx); err != nil {
			return nil, err
		}
	}
	result, err := tool.Run(ctx, c)
	if err != nil && !tool.own {
		err = &ops.HostError{Err: err}
	}
	if errors.Is(err, editor.ErrStale) && c.Editor != nil && c.namesForeignHandle(c.Args) {
		return nil, Errorf(InvalidArgument, "the handle belongs to another editor than %s", quote(c.ID))
	}
	return result, err
}

// bind makes c a call on the editor called id.
func (c *Call) bind(id string) (release func(), err error) {
	c.added = c.Set.Editor(id) != nil
	if c.live, release, err = c.open(id); err != nil {
		return nil, err
	}
	c.ID, c.id, c.document = id, id, c.Set.document(id, c.live)
	if c.document != nil {
		c.document = c.document.WithContext(c.ctx)
	}
	c.Editor = c.view(c.live, c.document)
	return release, nil
}

// request describes c as a call of tool, which is nil if c names none that exists.
func (c *Call) request(tool *entry, id string) Request {
	r := Request{Tool: c.Tool, Editor: id, Agent: c.Set.agent, Context: c.ctx}
	if tool != nil {
		r.Tool, r.ReadOnly = tool.name, tool.Annotations.ReadOnly
	}
	return r
}

// allows is the permission gate.
func (c *Call) allows(tool *entry, id string) bool {
	allow := c.Set.opts.Allow
	allowed := allow == nil
	if !allowed {
		c.note(ops.Guard(func() error { allowed = allow(c.request(tool, id)); return nil }))
	}
	return allowed
}

// Open returns another editor than the one that c names, if the gate permits c's
// tool there. Call release when done with it.
func (c *Call) Open(id string) (e *editor.Editor, release func(), err error) {
	id = c.Set.canonical(id)
	if err := c.permit(id); err != nil {
		return nil, nil, err
	}
	if e, release, err = c.open(id); err != nil {
		return nil, nil, own(err)
	}
	return c.view(e, c.Set.document(id, e)), release, nil
}

// OpenContext is like [Call.Open], and gives the library ctx in place of the call's own context.
// Several goroutines may call it at once, while c is not used otherwise.
func (c *Call) OpenContext(ctx context.Context, id string) (e *editor.Editor, release func(), err error) {
	own := c.forFile()
	own.ctx = ctx
	e, release, err = own.Open(id)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.faults, c.conflict = append(c.faults, own.faults...), cmp.Or(own.conflict, c.conflict)
	return e, release, err
}

func (c *Call) permit(id string) error {
	if !c.allows(c.tool, id) {
		return Errorf(Refused, "the host does not permit %s here", c.tool.name)
	}
	return nil
}

// MaxChars returns the cap on the content of c's result.
func (c *Call) MaxChars() int { return c.Set.opts.MaxChars }

func (c *Call) namesForeignHandle(value any) bool {
	switch v := value.(type) {
	case []any:
		return slices.ContainsFunc(v, c.namesForeignHandle)
	case doc.Attrs:
		h := editor.Handle(v.String("handle"))
		return h != "" && c.Set.heldElsewhere(c.live, h) || c.namesForeignHandle(v.Get("ops")) || c.namesForeignHandle(v.Get("to"))
	}
	return false
}

// joinObjects returns one JSON object with the fields of all of objects.
func joinObjects(objects ...any) json.RawMessage {
	out := []byte{'{'}
	for _, o := range objects {
		var buf bytes.Buffer
		enc := json.NewEncoder(&buf)
		enc.SetEscapeHTML(false) // markup is most of what we say, and a model pays for each escape
		if err := enc.Encode(o); err != nil {
			panic(err) // Call recovers
		}
		if fields, ok := bytes.CutPrefix(bytes.TrimSuffix(buf.Bytes(), []byte("}\n")), []byte("{")); ok && len(fields) > 0 {
			out = append(append(out, fields...), ',')
		}
	}
	return append(bytes.TrimSuffix(out, []byte(",")), '}')
}
