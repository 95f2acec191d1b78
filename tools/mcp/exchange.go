package mcp

// In a session over HTTP, a client cancels a call by a second request. The SDK ends the
// call's context, and then still sends its result in answer to the first. This file
// holds that back. A handler sees only the headers of its request, so one of those names
// the exchange.

import (
	"crypto/rand"
	"net/http"
	"sync"
	"sync/atomic"
)

const exchangeHeader = "Stet-Exchange"

// exchanges holds the requests that are being answered.
type exchanges struct {
	byName sync.Map // of *exchange
}

// begin returns what to serve a request with, whose headers it changes.
func (x *exchanges) begin(w http.ResponseWriter, r *http.Request) (_ http.ResponseWriter, done func()) {
	name, writer := rand.Text(), &exchange{ResponseWriter: w}
	r.Header.Set(exchangeHeader, name)
	x.byName.Store(name, writer)
	return writer, func() { x.byName.Delete(name) }
}

// mute drops the rest of the answer to the request with the given headers.
func (x *exchanges) mute(h http.Header) {
	if writer, ok := x.byName.Load(h.Get(exchangeHeader)); ok {
		writer.(*exchange).muted.Store(true)
	}
}

type exchange struct {
	http.ResponseWriter
	muted atomic.Bool
}

func (w *exchange) Write(p []byte) (int, error) {
	if w.muted.Load() {
		return len(p), nil
	}
	return w.ResponseWriter.Write(p)
}

// Unwrap lets an [http.ResponseController] flush w.
func (w *exchange) Unwrap() http.ResponseWriter { return w.ResponseWriter }
