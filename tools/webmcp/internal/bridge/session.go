// Package bridge is the Go side of the browser build: tool sets and editors
// behind JSON messages. It knows nothing of the browser.
package bridge

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/stet-engine/stet/editor/review"
	"github.com/stet-engine/stet/tools"
)

// A Host sends a message to the page and waits for the answer. It panics if the
// page throws.
type Host func(method string, params []byte) []byte

// ask sends params to the page, and returns the answer as a T.
func ask[T any](host Host, method string, params any) (answer T) {
	data, err := json.Marshal(params)
	if err == nil {
		err = json.Unmarshal(host(method, data), &answer)
	}
	if err != nil {
		panic(fmt.Errorf("%s: %w", method, err))
	}
	return answer
}

// agent is the name of the browser's agent. WebMCP does not tell callers apart.
const agent = "agent"

// A Session is one tool set and its editors. Its first message is "start".
type Session struct {
	host Host
	ctx  context.Context // ends with the session
	end  context.CancelFunc

	// byProposing has the tools whose writes go to the document, and with the option
	// proposals those whose writes go to a draft. Every set has all the editors.
	byProposing map[bool]toolSets

	// refusal says why a view stopped the message that is being handled. A filter
	// and the gate can only say no.
	refusal atomic.Pointer[string]

	desk      *review.Desk      // nil without comments, proposals and runs
	approvals *review.Approvals // nil if writes do not wait

	mu       sync.Mutex
	toolSets // those in use
	editors  map[string]*mounted
	calls    map[int]context.CancelFunc
}

// toolSets is a catalog, and the same with the tools that need a view. That is the
// one in use while a view is attached.
type toolSets struct{ plain, visual *tools.Set }

// NewSession returns a session that talks to host.
func NewSession(host Host) *Session {
	ctx, end := context.WithCancel(context.Background())
	return &Session{host: host, ctx: ctx, end: end, editors: map[string]*mounted{}, calls: map[int]context.CancelFunc{}}
}

// Handle answers a message from the page. A panic comes back as an error.
func (s *Session) Handle(method string, params []byte) (result []byte, err error) {
	defer func() {
		s.refusal.Store(nil)
		if p := recover(); p != nil {
			result, err = nil, fmt.Errorf("%s panicked: %v", method, p)
		}
	}()
	var value any
	switch method {
	case "start":
		value, err = with(params, s.start)
	case "setProposing":
		value, err = with(params, func(p struct{ On bool }) (any, error) { return s.setProposing(p.On) })
	case "call":
		value, err = with(params, s.call)
	case "cancel":
		value, err = with(params, s.cancel)
	case "open":
		value, err = with(params, s.open)
	case "follow":
		value, err = with(params, s.follow)
	case "grants", "revoke":
		value, err = with(params, func(p struct{ Tool string }) (any, error) { return s.grants(method, p.Tool) })
	case "threads", "comment", "reply", "resolve", "reopen", "proposals", "accept", "reject", "runs", "revert":
		value, err = with(params, func(p reviewAction) (any, error) { return s.review(method, p) })
	case "close":
		s.end()
	default:
		value, err = with(params, func(p action) (any, error) { return s.act(method, p) })
	}
	if err != nil {
		return nil, err
	}
	return json.Marshal(value)
}

// with calls f with params decoded.
func with[P any](params []byte, f func(P) (any, error)) (any, error) {
	var p P
	if err := json.Unmarshal(params, &p); err != nil {
		return nil, err
	}
	return f(p)
}

type startParams struct {
	Prefix   string
	MaxChars int
	Author   string

	Approvals, Comments, Proposals, Runs bool
}

func (s *Session) start(p startParams) (any, error) {
	opts := tools.Options{Allow: s.allow, Prefix: p.Prefix, MaxChars: p.MaxChars,
		Comments: p.Comments, Author: p.Author}
	if p.Approvals {
		s.approvals = review.NewApprovals(s.approve, nil)
	}
	if p.Comments || p.Proposals || p.Runs {
		s.desk = review.New(review.Memory(), review.Options{})
	}
	opts.Approvals, opts.Review = s.approvals, s.desk
	s.byProposing = map[bool]toolSets{false: s.newToolSets(opts)}
	if p.Proposals {
		opts.Proposals = true
		s.byProposing[true] = s.newToolSets(opts)
	}
	return s.setProposing(p.Proposals)
}

func (s *Session) newToolSets(opts tools.Options) toolSets {
	plain := tools.New(opts).As(agent)
	opts.Extra = s.viewTools()
	return toolSets{plain, tools.New(opts).As(agent)}
}

// setProposing chooses the tools for later calls, and returns their catalogs.
func (s *Session) setProposing(on bool) (any, error) {
	sets, ok := s.byProposing[on]
	if !ok {
		return nil, errors.New("proposing needs the option proposals")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.toolSets = sets
	return object{"plain": s.plain.Tools(), "visual": s.visual.Tools()}, nil
}

func (s *Session) allow(r tools.Request) bool {
	if m, _ := s.mounted(r.Editor); m != nil && m.view != nil && m.view.lost.Load() {
		s.refusal.Store(new("The editor holds a document that breaks its schema or a limit. Ask the person to undo their last change."))
		return false
	}
	return ask[bool](s.host, "allow", object{"tool": r.Tool, "editor": r.Editor, "readOnly": r.ReadOnly})
}

type callParams struct {
	Call int // a number for "cancel" and "approve"
	Tool string
	Args string
}

// callKey is the key of a call's number in its context.
type callKey struct{}

func (s *Session) call(p callParams) (any, error) {
	ctx, cancel := context.WithCancel(context.WithValue(s.ctx, callKey{}, p.Call))
	s.mu.Lock()
	set := s.plain
	s.calls[p.Call] = cancel
	for _, m := range s.editors {
		if m.view != nil {
			set = s.visual
		}
	}
	s.mu.Unlock()
	defer s.cancel(p)
	reply := set.Call(ctx, p.Tool, json.RawMessage(p.Args))
	if refusal := s.refusal.Load(); refusal != nil && reply.Error == tools.Refused {
		envelope, err := json.Marshal(object{"ok": false, "error": reply.Error, "message": *refusal})
		return string(envelope), err
	}
	return reply.String(), nil
}

func (s *Session) cancel(p callParams) (any, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if cancel := s.calls[p.Call]; cancel != nil {
		cancel()
		delete(s.calls, p.Call)
	}
	return nil, nil
}
