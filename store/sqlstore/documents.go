package sqlstore

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/stet-engine/stet/store"
)

// keptSteps is how many steps before the snapshot a replica or client can catch up over.
const keptSteps = 10000

// maxID bounds an id in bytes, well within what PostgreSQL can index.
const maxID = 512

// validID reports whether both databases can hold id.
func validID(id string) bool {
	return id != "" && len(id) <= maxID && utf8.ValidString(id) && !strings.Contains(id, "\x00")
}

// Create implements [store.Store]. An id is up to 512 bytes of UTF-8, with no NUL.
func (s *Store) Create(ctx context.Context, id string, first store.Snapshot) error {
	if !validID(id) {
		return fmt.Errorf("sqlstore: an id is 1 to %d bytes of UTF-8, with no NUL", maxID)
	}
	return s.transact(ctx, func(ctx context.Context, tx *sql.Tx) error {
		const add = `INSERT INTO stet_documents VALUES ($1, $2) ON CONFLICT DO NOTHING`
		if err := changed(store.ErrExists)(tx.ExecContext(ctx, add, id, first.Version)); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, `INSERT INTO stet_snapshots VALUES ($1, $2, $3, $4)`, id, first.Version, first.Revision, string(first.Doc))
		return err
	})
}

// Delete removes a document with its commits and records, or fails with [store.ErrNotFound].
func (s *Store) Delete(ctx context.Context, id string) error {
	if !validID(id) {
		return store.ErrNotFound
	}
	return s.transact(ctx, func(ctx context.Context, tx *sql.Tx) error {
		if err := changed(store.ErrNotFound)(tx.ExecContext(ctx, `DELETE FROM stet_documents WHERE id = $1`, id)); err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, `DELETE FROM stet_snapshots WHERE id = $1`, id); err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, `DELETE FROM stet_commits WHERE id = $1`, id); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, `DELETE FROM stet_records WHERE name LIKE $1`, store.RecordPrefix(id)+"%")
		return err
	})
}

// IDs returns up to limit ids of documents, in the database's order, that come after the given one.
func (s *Store) IDs(ctx context.Context, after string, limit int) ([]string, error) {
	return s.texts(ctx, `SELECT id FROM stet_documents WHERE id > $1 ORDER BY id LIMIT $2`, after, limit)
}

// texts returns the one column of a query.
func (s *Store) texts(ctx context.Context, query string, args ...any) (list []string, _ error) {
	rows, err := s.db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var text string
		if err := rows.Scan(&text); err != nil {
			return nil, err
		}
		list = append(list, text)
	}
	return list, rows.Err()
}

// Load implements [store.Store].
func (s *Store) Load(ctx context.Context, id string) (last store.Snapshot, _ error) {
	if !validID(id) {
		return last, store.ErrNotFound
	}
	row := s.db.QueryRowContext(ctx, `SELECT version, revision, doc FROM stet_snapshots WHERE id = $1`, id)
	err := row.Scan(&last.Version, &last.Revision, &last.Doc)
	if errors.Is(err, sql.ErrNoRows) {
		err = store.ErrNotFound
	}
	return last, err
}

// Since implements [store.Store].
func (s *Store) Since(ctx context.Context, id string, version int) (commits []store.Commit, _ error) {
	if !validID(id) {
		return nil, store.ErrNotFound
	}
	// One statement sees the latest version and the commits at one moment. With no
	// such commits, it gives a row of nulls.
	rows, err := s.db.QueryContext(ctx, `
		SELECT d.version, c.base, c.version, c.data
		FROM stet_documents d LEFT JOIN stet_commits c ON c.id = d.id AND c.base >= $2
		WHERE d.id = $1 ORDER BY c.base`, id, version)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var latest int
		var base, next sql.Null[int]
		var data []byte
		switch err := rows.Scan(&latest, &base, &next, &data); {
		case err != nil:
			return nil, err
		case latest == version:
			return nil, nil
		case !base.Valid || base.V != version:
			return nil, store.ErrGone
		}
		commits, version = append(commits, store.Commit{Base: base.V, Version: next.V, Data: data}), next.V
	}
	if rows.Err() == nil && commits == nil {
		return nil, store.ErrNotFound
	}
	return commits, rows.Err()
}

// Commit implements [store.Store].
func (s *Store) Commit(ctx context.Context, id string, c store.Commit, after *store.Snapshot) error {
	return s.transact(ctx, func(ctx context.Context, tx *sql.Tx) error {
		const swap = `UPDATE stet_documents SET version = $3 WHERE id = $1 AND version = $2`
		if err := changed(store.ErrBehind)(tx.ExecContext(ctx, swap, id, c.Base, c.Version)); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, `INSERT INTO stet_commits VALUES ($1, $2, $3, $4)`, id, c.Base, c.Version, string(c.Data))
		if err != nil || after == nil {
			return err
		}
		const replace = `UPDATE stet_snapshots SET version = $2, revision = $3, doc = $4 WHERE id = $1`
		if _, err := tx.ExecContext(ctx, replace, id, after.Version, after.Revision, string(after.Doc)); err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, `DELETE FROM stet_commits WHERE id = $1 AND base < $2 AND version < $2`, id, c.Base-keptSteps)
		return err
	})
}
