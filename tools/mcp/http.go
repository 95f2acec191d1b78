package mcp

import (
	"context"
	"crypto/subtle"
	"errors"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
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
	return s.HandlerFor(func(_ context.Context, given string) (string, error) {
		if token == "" || subtle.ConstantTimeCompare([]byte(given), []byte(token)) != 1 {
			return "", ErrBadToken
		}
		return "", nil
	})
}

// ErrBadToken reports a bearer token that is nobody's.
var ErrBadToken = errors.New("the token is not valid")

type userKey struct{}

// UserOf returns the user that [Server.HandlerFor] found for the call with the context
// ctx, or "". The gate, the library and the after-call hook all get that context.
func UserOf(ctx context.Context) string {
	user, _ := ctx.Value(userKey{}).(string)
	return user
}

// HandlerFor is like [Server.Handler] for a host with many users. For each request,
// verify returns whose bearer token it has. [ErrBadToken] is answered with 401, and any
// other error with 503, without its text.
//
// A session serves only the user who began it, and no two users are the same agent.
func (s *Server) HandlerFor(verify func(ctx context.Context, token string) (user string, err error)) http.Handler {
	// The SDK takes a request's user only from its own middleware.
	identify := auth.RequireBearerToken(func(ctx context.Context, _ string, _ *http.Request) (*auth.TokenInfo, error) {
		return &auth.TokenInfo{UserID: UserOf(ctx), Expiration: time.Now().Add(sessionTimeout)}, nil
	}, nil)
	protocol := identify(s.protocol())
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !sameOrigin(r) {
			http.Error(w, "Forbidden: the Origin is not this server", http.StatusForbidden)
			return
		}
		user, err := "", ErrBadToken
		scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		if strings.EqualFold(scheme, "Bearer") {
			user, err = verify(r.Context(), strings.TrimSpace(token))
		}
		switch {
		case errors.Is(err, ErrBadToken):
			w.Header().Set("WWW-Authenticate", "Bearer")
			http.Error(w, "Unauthorized: send the header Authorization: Bearer TOKEN", http.StatusUnauthorized)
		case err != nil:
			http.Error(w, "Service Unavailable: the token cannot be checked now", http.StatusServiceUnavailable)
		default:
			r = r.Clone(context.WithValue(r.Context(), userKey{}, user))
			r.Header.Set("Authorization", "Bearer verified") // identify takes no token with a space
			protocol.ServeHTTP(w, r)
		}
	})
}

// protocol returns the endpoint for requests that are allowed.
func (s *Server) protocol() http.Handler {
	server := func(*http.Request) *sdk.Server { return s.sdk }
	maxBytes := int64(s.opts.MaxMessageBytes)
	// A handler with sessions speaks only the older versions, and one without
	// cannot put a question to their clients.
	older := sdk.NewStreamableHTTPHandler(server, &sdk.StreamableHTTPOptions{MaxRequestBodyBytes: maxBytes, SessionTimeout: sessionTimeout})
	newer := sdk.NewStreamableHTTPHandler(server, &sdk.StreamableHTTPOptions{MaxRequestBodyBytes: maxBytes, Stateless: true, PropagateRequestCancellation: true})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Mcp-Protocol-Version") >= sessionless {
			newer.ServeHTTP(w, r)
			return
		}
		w, done := s.exchanges.begin(w, r)
		defer done()
		older.ServeHTTP(w, r)
	})
}

// sameOrigin holds GET to the rule too, which [http.CrossOriginProtection] does not.
func sameOrigin(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	u, err := url.Parse(origin)
	return origin == "" || err == nil && strings.EqualFold(u.Host, r.Host)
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
