package mcp

import (
	"context"
	"crypto/rand"
	"errors"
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
func (s *Server) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	ctx, stop := serving(ctx)
	defer stop()
	transport := &sdk.IOTransport{Reader: io.NopCloser(in), Writer: nopCloser{out}, MaxLineLength: s.opts.MaxMessageBytes}
	err := s.sdk.Run(context.WithValue(ctx, streamKey{}, rand.Text()), draining{transport})
	if ctx.Err() != nil || errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

type nopCloser struct{ io.Writer }

func (nopCloser) Close() error { return nil }

// draining holds back the end of a client's input until its calls are answered.
// The SDK would drop the answers, so that a write could land without a word.
type draining struct{ sdk.Transport }

func (t draining) Connect(ctx context.Context) (sdk.Connection, error) {
	conn, err := t.Transport.Connect(ctx)
	return &drainingConn{Connection: conn, pending: map[jsonrpc.ID]bool{}, answered: make(chan struct{}, 1)}, err
}

type drainingConn struct {
	sdk.Connection
	answered chan struct{} // signals that pending has shrunk

	mu      sync.Mutex
	pending map[jsonrpc.ID]bool
}

func (c *drainingConn) Read(ctx context.Context) (jsonrpc.Message, error) {
	msg, err := c.Connection.Read(ctx)
	if err != nil {
		c.drain()
	} else if req, ok := msg.(*jsonrpc.Request); ok && req.IsCall() && req.Method != "subscriptions/listen" { // which has no end
		c.mu.Lock()
		c.pending[req.ID] = true
		c.mu.Unlock()
	}
	return msg, err
}

func (c *drainingConn) Write(ctx context.Context, msg jsonrpc.Message) error {
	err := c.Connection.Write(ctx, msg)
	if resp, ok := msg.(*jsonrpc.Response); ok {
		c.forget(func() { delete(c.pending, resp.ID) })
	}
	return err
}

func (c *drainingConn) Close() error {
	c.forget(func() { clear(c.pending) })
	return c.Connection.Close()
}

// forget runs remove, which shrinks pending, and wakes drain.
func (c *drainingConn) forget(remove func()) {
	c.mu.Lock()
	remove()
	c.mu.Unlock()
	select {
	case c.answered <- struct{}{}:
	default:
	}
}

func (c *drainingConn) drain() {
	for timeout := time.After(drainTime); ; {
		c.mu.Lock()
		idle := len(c.pending) == 0
		c.mu.Unlock()
		if idle {
			return
		}
		select {
		case <-c.answered:
		case <-timeout:
			return
		}
	}
}
