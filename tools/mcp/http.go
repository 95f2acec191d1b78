package mcp

import (
	"context"
	"crypto/subtle"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	// sessionless is the first version of the protocol that has no sessions.
	// Versions are dates, and sort as text.
	sessionless = "2026-07-28"
	// sessionTimeout is how long a session outlives its last request.
	sessionTimeout = time.Hour
)

// Handler returns the streamable HTTP endpoint. It refuses a request that
//
//   - has an Origin other than the server's own (403),
//   - lacks token as its bearer token (401), as all do if token is empty,
//   - came to a loopback address under another host's name (403), or
//   - is larger than [Options.MaxMessageBytes] (413).
func (s *Server) Handler(token string) http.Handler {
	server := func(*http.Request) *sdk.Server { return s.sdk }
	maxBytes := int64(s.opts.MaxMessageBytes)
	// A handler with sessions speaks only the older versions, and one without
	// cannot put a question to their clients.
	older := sdk.NewStreamableHTTPHandler(server, &sdk.StreamableHTTPOptions{MaxRequestBodyBytes: maxBytes, SessionTimeout: sessionTimeout})
	newer := sdk.NewStreamableHTTPHandler(server, &sdk.StreamableHTTPOptions{MaxRequestBodyBytes: maxBytes, Stateless: true, PropagateRequestCancellation: true})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case !sameOrigin(r):
			http.Error(w, "Forbidden: the Origin is not this server", http.StatusForbidden)
		case !authorized(r, token):
			w.Header().Set("WWW-Authenticate", "Bearer")
			http.Error(w, "Unauthorized: send the header Authorization: Bearer TOKEN", http.StatusUnauthorized)
		case r.Header.Get("Mcp-Protocol-Version") >= sessionless:
			newer.ServeHTTP(w, r)
		default:
			older.ServeHTTP(w, r)
		}
	})
}

// sameOrigin holds GET to the rule too, which [http.CrossOriginProtection] does not.
func sameOrigin(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	u, err := url.Parse(origin)
	return origin == "" || err == nil && strings.EqualFold(u.Host, r.Host)
}

func authorized(r *http.Request, token string) bool {
	scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return token != "" && strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare([]byte(strings.TrimSpace(given)), []byte(token)) == 1
}

// ServeListener serves [Server.Handler] on l, at every path. Once ctx is done it
// closes l and returns nil.
func (s *Server) ServeListener(ctx context.Context, l net.Listener, token string) error {
	ctx, stop := serving(ctx)
	defer stop()
	server := &http.Server{
		Handler:           s.Handler(token),
		BaseContext:       func(net.Listener) context.Context { return ctx }, // ends open streams
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
	}
	defer server.Close()
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(l) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer cancel()
		_ = server.Shutdown(grace) // what is left is closed
		return nil
	}
}
