package mcp

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/editor/review"
	"github.com/stet-engine/stet/tools"
)

// AskTimeout is how long a question waits for its answer.
const AskTimeout = 10 * time.Minute

// answerField names the one field of the question, and its input request.
const answerField = "answer"

var (
	errCannotAsk = tools.Errorf(tools.Refused, "this client cannot put a question to the owner: it does not support MCP form elicitation")
	errNoAnswer  = tools.Errorf(tools.Refused, "the owner did not answer in time")
)

// Approver is a [review.Approver] that asks the user of the MCP client that made
// the call, by a form with one choice: once, always or deny. It refuses a call
// from a client that cannot show a form, or from anywhere else than a [Server].
func Approver(ctx context.Context, ask review.Ask) (review.Answer, error) {
	elicit, _ := ctx.Value(elicitKey{}).(elicitFunc)
	if elicit == nil {
		return "", errCannotAsk
	}
	ctx, cancel := context.WithTimeoutCause(ctx, AskTimeout, errNoAnswer)
	defer cancel()
	result, err := elicit(ctx, &sdk.ElicitParams{Mode: "form", Message: ask.String(), RequestedSchema: map[string]any{
		"type":     "object",
		"required": []string{answerField},
		"properties": map[string]any{answerField: map[string]any{
			"type":        "string",
			"title":       "Allow this?",
			"description": "once: this call. always: every call of this tool, on any document, until you revoke it. deny: change nothing.",
			"enum":        []review.Answer{review.Once, review.Always, review.Deny},
		}},
	}})
	switch {
	case ctx.Err() != nil:
		return "", context.Cause(ctx)
	case err != nil:
		return "", err
	case result == nil || result.Action != "accept":
		return review.Deny, nil
	}
	answer, _ := result.Content[answerField].(string)
	return review.Answer(answer), nil
}

type (
	// elicitKey is the key in a call's context of the way to ask its client.
	elicitKey  struct{}
	elicitFunc = func(context.Context, *sdk.ElicitParams) (*sdk.ElicitResult, error)
	// servingKey is the key in a request's context of a context that ends when the
	// server stops. The SDK keeps a context's values, but not its end.
	servingKey struct{}
)

// serving returns a context to serve in. Calls that wait for an answer end with it.
func serving(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, stop := context.WithCancel(ctx)
	return context.WithValue(ctx, servingKey{}, ctx), stop
}

// whileServing returns a context that also ends when the server stops.
func whileServing(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	if server, ok := ctx.Value(servingKey{}).(context.Context); ok {
		stop := context.AfterFunc(server, cancel)
		return ctx, func() { stop(); cancel() }
	}
	return ctx, cancel
}

// call handles every call of a tool.
func (s *Server) call(ctx context.Context, req *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
	agent, p := s.agent(ctx, req), req.Params
	if p.RequestState != "" || len(p.InputResponses) > 0 {
		return s.trips.resume(ctx, agent, p), nil
	}
	run := func(ctx context.Context) tools.Reply { return s.set.As(agent).Call(ctx, p.Name, p.Arguments) }
	defer func(call context.Context) {
		if call.Err() != nil && req.Extra != nil {
			s.exchanges.mute(req.Extra.Header)
		}
	}(ctx)
	ctx, cancel := whileServing(withProgress(ctx, req))
	defer cancel()
	switch caps := req.ClientCapabilities(); {
	case caps == nil || caps.Elicitation == nil || caps.Elicitation.Form == nil && caps.Elicitation.URL != nil:
		return result(run(ctx)), nil
	case req.ProtocolVersion() >= sessionless:
		return s.trips.start(ctx, agent, p, run), nil
	}
	return result(run(context.WithValue(ctx, elicitKey{}, elicitFunc(req.Session.Elicit)))), nil
}

// A trip is a call that can span requests. In the newest protocol a server cannot
// ask during a request: it answers with the question and a state, and the client
// repeats the request with both state and answer. Meanwhile the call waits on a
// goroutine of its own, so it counts as an ask like any other.
type trip struct {
	agent     string
	params    *sdk.CallToolParamsRaw
	ctx       context.Context // of the whole call
	cancel    context.CancelFunc
	questions chan *sdk.ElicitParams
	answers   chan *sdk.ElicitResult
	reply     chan tools.Reply
}

// trips holds the calls whose clients have yet to come back.
type trips struct {
	waiting sync.Map // by state
}

func (ts *trips) start(ctx context.Context, agent string, p *sdk.CallToolParamsRaw, run func(context.Context) tools.Reply) *sdk.CallToolResult {
	// Nothing tells of a client that gives up between requests, so the call
	// goes on only when its client comes back.
	detached, cancel := whileServing(review.MustAnswer(context.WithoutCancel(ctx)))
	t := &trip{agent, p, detached, cancel, make(chan *sdk.ElicitParams), make(chan *sdk.ElicitResult, 1), make(chan tools.Reply, 1)}
	if ctx.Err() != nil {
		cancel()
	}
	go func() {
		defer cancel()
		t.reply <- run(context.WithValue(detached, elicitKey{}, elicitFunc(t.elicit)))
	}()
	return ts.next(ctx, t)
}

func (t *trip) elicit(ctx context.Context, question *sdk.ElicitParams) (*sdk.ElicitResult, error) {
	select {
	case t.questions <- question:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	select {
	case answer := <-t.answers:
		return answer, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// next waits for what the call has to say to the request whose context is ctx.
func (ts *trips) next(ctx context.Context, t *trip) *sdk.CallToolResult {
	select {
	case reply := <-t.reply:
		return result(reply)
	case <-ctx.Done():
		t.cancel()
		return result(<-t.reply)
	case question := <-t.questions:
		state := rand.Text()
		ts.waiting.Store(state, t)
		context.AfterFunc(t.ctx, func() { ts.waiting.Delete(state) })
		return &sdk.CallToolResult{InputRequests: sdk.InputRequestMap{answerField: question}, RequestState: state}
	}
}

// resume gives a call its answer. The SDK takes a client's word for it that there
// was a question, so a state is good once, and for the very same request.
func (ts *trips) resume(ctx context.Context, agent string, p *sdk.CallToolParamsRaw) *sdk.CallToolResult {
	found, _ := ts.waiting.LoadAndDelete(p.RequestState)
	t, _ := found.(*trip)
	answer, _ := p.InputResponses[answerField].(*sdk.ElicitResult)
	if t == nil || t.agent != agent || t.params.Name != p.Name || !sameJSON(t.params.Arguments, p.Arguments) {
		if t != nil {
			t.cancel()
		}
		return result(tools.Reply{Error: tools.Refused, JSON: json.RawMessage(
			`{"ok":false,"error":"refused","message":"No question about this call waits for an answer: it was not asked, has expired, or was answered. Nothing was changed."}`)})
	}
	if ctx.Err() == nil {
		t.answers <- answer
	}
	return ts.next(ctx, t)
}

func sameJSON(a, b json.RawMessage) bool {
	x, errX := doc.ParseValue(a)
	y, errY := doc.ParseValue(b)
	return (errX == nil) == (errY == nil) && doc.ValueEqual(x, y)
}
