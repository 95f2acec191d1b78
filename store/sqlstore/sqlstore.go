// Package sqlstore is a [store.Store] on SQLite or PostgreSQL. It needs no cgo.
// No other package of the library imports it or its drivers.
//
// It makes its own tables, whose names start with "stet_".
package sqlstore

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	_ "github.com/jackc/pgx/v5/stdlib" // the driver "pgx"
	_ "modernc.org/sqlite"             // the driver "sqlite"
)

// ErrNewer reports tables in a later format. They are left as they are.
var ErrNewer = errors.New("the database was written by a newer version of stet")

// A Store is documents and records in a database.
type Store struct {
	db *sql.DB
}

// maxConnections bounds the pool that [Open] makes.
const maxConnections = 16

// Open connects to PostgreSQL if source is a postgres:// or postgresql:// URL.
// Otherwise source is the path of an SQLite file, which is made if need be.
func Open(ctx context.Context, source string) (*Store, error) {
	driver := "pgx"
	switch scheme, _, isURL := strings.Cut(source, "://"); {
	case isURL && (scheme == "postgres" || scheme == "postgresql"):
	case isURL, source == "", source == ":memory:": // each connection would have a database of its own
		return nil, errors.New("sqlstore: want a postgres:// URL, or the path of an SQLite file")
	default:
		// With the write-ahead log, readers do not wait for a commit. Writers wait
		// for each other, and a commit is on disk when it returns.
		driver = "sqlite"
		source = "file:" + url.PathEscape(source) +
			"?_txlock=immediate&_pragma=busy_timeout(10000)&_pragma=journal_mode(wal)&_pragma=synchronous(full)"
	}
	db, err := sql.Open(driver, source)
	if err != nil {
		return nil, fmt.Errorf("sqlstore: %w", err)
	}
	db.SetMaxOpenConns(maxConnections)
	db.SetMaxIdleConns(maxConnections)
	s, err := New(ctx, db)
	if err != nil {
		db.Close()
	}
	return s, err
}

// New returns a store in db, which is SQLite or PostgreSQL.
func New(ctx context.Context, db *sql.DB) (*Store, error) {
	s := &Store{db}
	// Of replicas that make the tables at the same moment, all but one can fail.
	err := s.transact(ctx, setUp)
	for try := 1; try < 5 && err != nil && !errors.Is(err, ErrNewer) && ctx.Err() == nil; try++ {
		time.Sleep(time.Duration(try) * 50 * time.Millisecond)
		err = s.transact(ctx, setUp)
	}
	if err != nil {
		return nil, fmt.Errorf("sqlstore: %w", err)
	}
	return s, nil
}

// Close closes the database.
func (s *Store) Close() error { return s.db.Close() }

// format is the version of the tables.
const format = 1

// The latest version is apart from the snapshot, since SQLite writes a row whole.
// SQLite takes BYTEA, as it does any type's name, and keeps a blob there as it is.
const tables = `
CREATE TABLE stet_documents (id TEXT PRIMARY KEY, version BIGINT NOT NULL);
CREATE TABLE stet_snapshots (id TEXT PRIMARY KEY, version BIGINT NOT NULL, revision BIGINT NOT NULL, doc TEXT NOT NULL);
CREATE TABLE stet_commits (id TEXT NOT NULL, base BIGINT NOT NULL, version BIGINT NOT NULL, data TEXT NOT NULL, PRIMARY KEY (id, base));
CREATE TABLE stet_records (name TEXT PRIMARY KEY, tag TEXT NOT NULL, data BYTEA NOT NULL)`

// setUp makes the tables, or checks their format.
func setUp(ctx context.Context, tx *sql.Tx) error {
	if _, err := tx.ExecContext(ctx, `CREATE TABLE IF NOT EXISTS stet_format (format INTEGER PRIMARY KEY)`); err != nil {
		return err
	}
	var found sql.NullInt64
	switch err := tx.QueryRowContext(ctx, `SELECT MAX(format) FROM stet_format`).Scan(&found); {
	case err != nil:
		return err
	case found.Int64 > format:
		return fmt.Errorf("%w (format %d)", ErrNewer, found.Int64)
	case found.Valid:
		return nil
	}
	for statement := range strings.SplitSeq(tables, ";") {
		if _, err := tx.ExecContext(ctx, statement); err != nil {
			return err
		}
	}
	_, err := tx.ExecContext(ctx, `INSERT INTO stet_format VALUES ($1)`, format)
	return err
}

// transact runs f in a transaction, which it commits unless f fails.
func (s *Store) transact(ctx context.Context, f func(context.Context, *sql.Tx) error) error {
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	if err := f(ctx, tx); err != nil {
		return err
	}
	return tx.Commit()
}

// changed returns a function that gives the error of a statement, or else otherwise
// if the statement changed no row.
func changed(otherwise error) func(sql.Result, error) error {
	return func(result sql.Result, err error) error {
		if err != nil {
			return err
		}
		n, err := result.RowsAffected()
		if err == nil && n == 0 {
			return otherwise
		}
		return err
	}
}
