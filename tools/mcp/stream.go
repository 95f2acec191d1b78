package mcp

// This file is the connection over a stream: one JSON-RPC message a line. The SDK has
// one too, but that ends at the first bad line, answers calls that were cancelled, and
// drops the answers that are due when the input ends, so a write could land without a word.

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// drainTime is how long calls may still run once their client's input has ended.
const drainTime = 5 * time.Second

// Serve talks to one client that writes to in and reads from out, as over
// standard input and output. It returns nil once in ends or ctx is done. Calls
// that arrived before the end of in have a few seconds to be answered.
//
// A line that is not a message, or is too long, is answered with a JSON-RPC error.
// A call that the client cancels is not answered.
func (s *Server) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	ctx, stop := serving(ctx)
	defer stop()
	conn := &stream{
		out: out, pending: map[jsonrpc.ID]*pendingCall{},
		incoming: make(chan jsonrpc.Message), answered: make(chan struct{}, 1), closed: make(chan struct{}),
	}
	defer conn.Close()
	go conn.receive(bufio.NewReader(in), s.opts.MaxMessageBytes)
	err := s.sdk.Run(context.WithValue(ctx, streamKey{}, rand.Text()), conn)
	if ctx.Err() != nil || errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// A stream is an [sdk.Connection], and the [sdk.Transport] that has just that one.
type stream struct {
	incoming chan jsonrpc.Message
	readErr  error         // why incoming was closed
	answered chan struct{} // signals that pending has shrunk
	closed   chan struct{}
	closing  sync.Once

	mu      sync.Mutex
	pending map[jsonrpc.ID]*pendingCall

	writing sync.Mutex
	out     io.Writer
}

// A pendingCall is one that the SDK has yet to answer.
type pendingCall struct {
	endless   bool // a subscription, which is not waited for
	cancelled bool
	batch     *batch // nil if it came alone
}

// A batch is messages that came in an array, as version 2025-03-26 allows. Their answers
// go back in one.
type batch struct {
	waiting int
	answers [][]byte
}

func (c *stream) Connect(context.Context) (sdk.Connection, error) { return c, nil }

func (c *stream) SessionID() string { return "" }

func (c *stream) Close() error {
	c.closing.Do(func() { close(c.closed) })
	return nil
}

func (c *stream) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case msg, ok := <-c.incoming:
		if !ok {
			return nil, c.readErr
		}
		return msg, nil
	case <-c.closed:
		return nil, io.EOF
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// receive passes on the messages of in, and its end once the calls are answered.
func (c *stream) receive(in *bufio.Reader, maxBytes int) {
	defer close(c.incoming)
	for c.readErr == nil {
		var line []byte
		line, c.readErr = readLine(in, maxBytes+1)
		if len(line) > maxBytes {
			c.reply(failure(nil, jsonrpc.CodeInvalidRequest, fmt.Sprintf("the message is longer than %d bytes", maxBytes)))
			continue
		}
		for _, msg := range c.decode(bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF")))) {
			select {
			case c.incoming <- msg:
			case <-c.closed:
				c.readErr = io.EOF
				return
			}
		}
	}
	c.drain()
}

// readLine reads a whole line, and returns at most its first keep bytes.
func readLine(in *bufio.Reader, keep int) (line []byte, err error) {
	for more := true; more && err == nil; {
		var part []byte
		part, more, err = in.ReadLine()
		line = append(line, part[:min(len(part), keep-len(line))]...)
	}
	return line, err
}

// decode returns the messages in a line, and answers whatever is none.
func (c *stream) decode(line []byte) (msgs []jsonrpc.Message) {
	if len(line) == 0 {
		return nil
	}
	if !json.Valid(line) {
		c.reply(failure(nil, jsonrpc.CodeParseError, "the line is not JSON; send one whole message a line"))
		return nil
	}
	var items []json.RawMessage
	var together *batch
	if json.Unmarshal(line, &items) == nil && len(items) > 0 {
		together = &batch{waiting: 1} // for this function, until it has seen them all
		defer c.settle(together, nil)
	} else {
		items = []json.RawMessage{line}
	}
	for _, item := range items {
		if msg, refusal := c.admit(item, together); refusal == nil {
			msgs = append(msgs, msg)
		} else if together == nil {
			c.reply(refusal)
		} else {
			together.answers = append(together.answers, refusal) // none of its calls has begun
		}
	}
	return msgs
}

// admit decodes one message and notes what it means for the pending calls, or else
// returns the error to answer it with.
func (c *stream) admit(data []byte, together *batch) (msg jsonrpc.Message, refusal []byte) {
	msg, err := jsonrpc.DecodeMessage(data)
	if err != nil {
		return nil, failure(idOf(data), jsonrpc.CodeInvalidRequest, "this is not a JSON-RPC 2.0 message")
	}
	req, ok := msg.(*jsonrpc.Request)
	if !ok {
		return msg, nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case !req.IsCall():
		if call := c.pending[cancelledBy(req)]; call != nil {
			call.cancelled = true
		}
	case c.pending[req.ID] != nil:
		return nil, failure(nil, jsonrpc.CodeInvalidRequest, "a call with this id is still running")
	default:
		c.pending[req.ID] = &pendingCall{endless: req.Method == "subscriptions/listen", batch: together}
		if together != nil {
			together.waiting++
		}
	}
	return msg, nil
}

// cancelledBy returns the id of the call that a notification cancels, or the zero ID.
func cancelledBy(req *jsonrpc.Request) (id jsonrpc.ID) {
	var params sdk.CancelledParams
	if req.Method == "notifications/cancelled" && json.Unmarshal(req.Params, &params) == nil {
		id, _ = jsonrpc.MakeID(params.RequestID)
	}
	return id
}

// idOf returns the id of a faulty message, or nil if it has none that is valid.
func idOf(data []byte) any {
	var msg struct{ ID any }
	_ = json.Unmarshal(data, &msg) // then there is no id
	id, _ := jsonrpc.MakeID(msg.ID)
	return id.Raw()
}

// failure returns an error response. The SDK would leave out an id that is null.
func failure(id any, code int64, message string) []byte {
	data, _ := json.Marshal(map[string]any{"jsonrpc": "2.0", "id": id, "error": jsonrpc.Error{Code: code, Message: message}})
	return data
}

func (c *stream) Write(_ context.Context, msg jsonrpc.Message) error {
	data, err := jsonrpc.EncodeMessage(msg)
	if err != nil {
		return err
	}
	resp, ok := msg.(*jsonrpc.Response)
	if !ok {
		return c.send(data)
	}
	c.mu.Lock()
	call := c.pending[resp.ID]
	delete(c.pending, resp.ID) // first, since the client may use the id again at once
	c.mu.Unlock()
	defer c.wake()
	if call != nil && call.cancelled {
		data = nil
	}
	if call != nil && call.batch != nil {
		c.settle(call.batch, data)
		return nil
	}
	return c.send(data)
}

// settle adds an answer, unless it is nil, to a batch, and sends that if it was the last.
func (c *stream) settle(b *batch, answer []byte) {
	c.mu.Lock()
	if answer != nil {
		b.answers = append(b.answers, answer)
	}
	b.waiting--
	complete := b.waiting == 0 && len(b.answers) > 0
	c.mu.Unlock()
	if complete {
		c.reply(fmt.Appendf(nil, "[%s]", bytes.Join(b.answers, []byte(","))))
	}
}

// send writes a line, unless data is nil.
func (c *stream) send(data []byte) error {
	if data == nil {
		return nil
	}
	c.writing.Lock()
	defer c.writing.Unlock()
	_, err := c.out.Write(append(data, '\n'))
	return err
}

// reply is send where nobody waits for an error. The next message meets that too.
func (c *stream) reply(data []byte) { _ = c.send(data) }

func (c *stream) wake() {
	select {
	case c.answered <- struct{}{}:
	default:
	}
}

// drain waits until no call is pending, for at most drainTime.
func (c *stream) drain() {
	for timeout := time.After(drainTime); c.busy(); {
		select {
		case <-c.answered:
		case <-c.closed:
			return
		case <-timeout:
			return
		}
	}
}

func (c *stream) busy() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, call := range c.pending {
		if !call.endless {
			return true
		}
	}
	return false
}
