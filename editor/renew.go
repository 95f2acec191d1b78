package editor

// A store that is restored from a backup goes back in time. Left alone, it would give out
// the numbers of the lost time again, for other content, and an agent or a client that
// still had one would be believed. A renewal is a commit with no steps that jumps past them:
//
//	backup     version 70, revision 7
//	lost       71 to 90, and 8 to 12
//	renewal    70 → 51,846,203,117, and a revision at random

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"

	"github.com/stet-engine/stet/internal/safefile"
	"github.com/stet-engine/stet/store"
	"github.com/stet-engine/stet/transform"
)

// maxLost is the most steps that a store is taken to have lost. A version that is further
// off is from a document that was deleted.
const maxLost = 1 << 20

// precedes reports whether version was once a later one of h's document.
func (h head) precedes(version int) bool { return h.version < version && version-h.version < maxLost }

// A landmark names a commit. The zero landmark names none.
type landmark struct {
	base int
	id   string
}

// confirm fails with [store.ErrGone] unless the store still has a commit. Its version alone
// does not tell, since others may have written as many steps as the store lost. Then that
// version has had two meanings, so the document is renewed. It is called without the lock.
func (s *state) confirm(ctx context.Context, commit landmark) error {
	if commit.id == "" {
		return nil
	}
	changes, err := s.replica.since(ctx, commit.base, s.engine.Schema, s.opts.Limits)
	if err != nil {
		return err
	}
	if len(changes) > 0 && changes[0].ID == commit.id {
		return nil
	}
	if _, err := s.renew(ctx); err != nil {
		return err
	}
	return store.ErrGone
}

// renew gives the stored document new numbers, and returns it. It is called without the lock.
func (s *state) renew(ctx context.Context) (last head, _ error) {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	r := s.replica
	data, err := json.Marshal(commitData[transform.Step]{ID: rand.Text()})
	if err != nil {
		return head{}, err
	}
	err = safefile.Retry(ctx, func() error {
		old, err := r.latest(ctx, s.engine.Schema, s.opts.Limits)
		if err != nil {
			return err
		}
		revision, version := newLife()
		jump := version >> 8 // far past maxLost, yet many of them fit in a JavaScript number
		last = head{doc: old.doc, version: old.version + jump, revision: revision}
		after := store.Snapshot{Version: last.version, Revision: last.revision, Doc: last.doc.AppendJSON(nil)}
		switch err := r.store.Commit(ctx, r.id, store.Commit{Base: old.version, Version: last.version, Data: data}, &after); {
		case errors.Is(err, store.ErrBehind):
			return errBehind
		case err != nil:
			return storeError(err)
		}
		return nil
	})
	return last, err
}

// Renew makes every revision, version and handle of a stored document stale, on all replicas.
func (in internals) Renew(ctx context.Context) error {
	if _, err := in.e.renew(ctx); err != nil {
		return err
	}
	return in.e.Sync(ctx)
}
