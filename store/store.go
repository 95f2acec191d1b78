// Package store says what stet needs of a database that holds documents.
//
// A document is a snapshot and the commits made since. Each commit names the
// version that it was made to, and is taken only if that is still the latest. So
// any number of processes can edit one document, with no other link between them:
//
//	replica A   Commit(7→8)  taken
//	replica B   Commit(7→9)  ErrBehind;  Since(7) gives A's;  Commit(8→10)  taken
//
// Package sqlstore is a [Store] on SQLite or PostgreSQL. Package host serves the
// documents of a Store to agents and to collab clients.
package store

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
)

// The errors of a [Store]. Any other is taken for a passing fault.
var (
	// ErrNotFound reports a document or record that is not there.
	ErrNotFound = errors.New("not found")
	// ErrExists reports an id that is taken.
	ErrExists = errors.New("the document exists")
	// ErrBehind reports a compare-and-swap that failed, and changed nothing.
	ErrBehind = errors.New("someone else wrote first")
	// ErrGone reports a version that the document never had, or from which the
	// commits are no longer kept.
	ErrGone = errors.New("the version is not kept")
)

// A Store holds documents and records. It is safe for concurrent use, and each
// method sees all that any process has been told was written.
type Store interface {
	// Create adds a document, or fails with [ErrExists].
	Create(ctx context.Context, id string, s Snapshot) error
	// Load returns the latest snapshot of a document. Commits may follow it.
	Load(ctx context.Context, id string) (Snapshot, error)
	// Since returns, in order, all the commits that follow version. It fails with
	// [ErrGone] unless that is the latest version or the Base of a commit.
	Since(ctx context.Context, id string, version int) ([]Commit, error)
	// Commit adds c durably if c.Base is the latest version, and otherwise fails with
	// [ErrBehind]. If after is not nil, it becomes the snapshot in the same
	// transaction, and older commits may be dropped.
	Commit(ctx context.Context, id string, c Commit, after *Snapshot) error

	Records
}

// A Snapshot is a whole document.
type Snapshot struct {
	Version  int    // goes up by one with each step; collab clients count by it
	Revision int    // goes up by one with each commit; agents count by it
	Doc      []byte // ProseMirror's JSON
}

// A Commit is one change. Its Version is greater than its Base, by any amount.
type Commit struct {
	Base, Version int    // before it and after it
	Data          []byte // JSON: its steps, and who made them
}

// Records are named values, in which package review keeps threads, proposals and runs.
type Records interface {
	// Record returns a record, or fails with [ErrNotFound].
	Record(ctx context.Context, name string) (Record, error)
	// SwapRecord stores r if the record has the tag old, where "" stands for no
	// record, and otherwise fails with [ErrBehind]. The zero Record removes it.
	SwapRecord(ctx context.Context, name, old string, r Record) error
	// RecordNames lists the records.
	RecordNames(ctx context.Context) ([]string, error)
}

// RecordPrefix returns how the name of each record about a document starts. Whatever
// deletes the document should delete those too, since they quote it.
func RecordPrefix(id string) string {
	sum := sha256.Sum256([]byte(id))
	return fmt.Sprintf("%x.", sum[:10])
}

// A Record is a value, with a tag that no other write of it has.
type Record struct {
	Tag  string
	Data []byte
}
