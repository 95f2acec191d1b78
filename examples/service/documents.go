package main

import (
	"context"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"strconv"
	"time"

	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/editor/collab"
	"github.com/stet-engine/stet/host"
	"github.com/stet-engine/stet/store"
)

const (
	maxBody  = 16 << 20
	longPoll = 20 * time.Second
)

// documents serves people's editors:
//
//	PUT  /docs/ID                 adds a document, given its JSON
//	GET  /docs/ID                 {version, doc}, to start from
//	POST /docs/ID/steps           takes what sendableSteps returns
//	GET  /docs/ID/steps?since=N   waits for the arguments of receiveTransaction
func documents(docs *host.Host) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("PUT /docs/{id}", func(w http.ResponseWriter, r *http.Request) {
		data, err := io.ReadAll(r.Body)
		if err == nil {
			err = docs.Create(r.Context(), r.PathValue("id"), data)
		}
		respond(w, struct{}{}, err)
	})
	handle := func(pattern string, serve func(*collab.Authority, *http.Request) (any, error)) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			authority, release, err := docs.Authority(r.Context(), r.PathValue("id"))
			var result any
			if err == nil {
				defer release()
				result, err = serve(authority, r)
			}
			respond(w, result, err)
		})
	}
	handle("GET /docs/{id}", func(a *collab.Authority, _ *http.Request) (any, error) {
		return a.Snapshot(), nil
	})
	handle("POST /docs/{id}/steps", func(a *collab.Authority, r *http.Request) (any, error) {
		var s collab.Submission
		if err := json.NewDecoder(r.Body).Decode(&s); err != nil {
			return nil, err
		}
		return struct{}{}, a.ReceiveContext(r.Context(), s)
	})
	handle("GET /docs/{id}/steps", func(a *collab.Authority, r *http.Request) (any, error) {
		version, err := strconv.Atoi(r.FormValue("since"))
		if err != nil {
			return nil, err
		}
		ctx, cancel := context.WithTimeout(r.Context(), longPoll)
		defer cancel()
		return a.Since(ctx, version)
	})
	return http.MaxBytesHandler(mux, maxBody)
}

func respond(w http.ResponseWriter, result any, err error) {
	switch {
	case err == nil:
		w.Header().Set("Content-Type", "application/json")
		json.NewEncoder(w).Encode(result)
	case errors.Is(err, editor.ErrUnavailable): // its text is the database's, and stays here
		slog.Error("documents", "error", err)
		http.Error(w, "unavailable: catch up, and try again", http.StatusServiceUnavailable)
	case errors.Is(err, store.ErrNotFound):
		http.Error(w, "no such document", http.StatusNotFound)
	case errors.Is(err, collab.ErrBehind), errors.Is(err, store.ErrExists):
		http.Error(w, err.Error(), http.StatusConflict)
	case errors.Is(err, collab.ErrVersion):
		http.Error(w, err.Error(), http.StatusGone)
	default:
		http.Error(w, err.Error(), http.StatusBadRequest)
	}
}

// withToken stands in for the check of who is asking, and for which document.
func withToken(token string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+token)) != 1 {
			http.Error(w, "send the header Authorization: Bearer TOKEN", http.StatusUnauthorized)
			return
		}
		next.ServeHTTP(w, r)
	})
}
