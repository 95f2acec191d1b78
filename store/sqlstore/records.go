package sqlstore

import (
	"context"
	"database/sql"
	"errors"

	"github.com/stet-engine/stet/store"
)

// Record implements [store.Records].
func (s *Store) Record(ctx context.Context, name string) (r store.Record, _ error) {
	err := s.db.QueryRowContext(ctx, `SELECT tag, data FROM stet_records WHERE name = $1`, name).Scan(&r.Tag, &r.Data)
	if errors.Is(err, sql.ErrNoRows) {
		err = store.ErrNotFound
	}
	return r, err
}

// SwapRecord implements [store.Records].
func (s *Store) SwapRecord(ctx context.Context, name, old string, r store.Record) error {
	swapped := changed(store.ErrBehind)
	if r.Data == nil {
		r.Data = []byte{} // nil would be NULL
	}
	switch {
	case r.Tag == "":
		return swapped(s.db.ExecContext(ctx, `DELETE FROM stet_records WHERE name = $1 AND tag = $2`, name, old))
	case old == "":
		return swapped(s.db.ExecContext(ctx, `INSERT INTO stet_records VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`, name, r.Tag, r.Data))
	}
	return swapped(s.db.ExecContext(ctx, `UPDATE stet_records SET tag = $3, data = $4 WHERE name = $1 AND tag = $2`, name, old, r.Tag, r.Data))
}

// RecordNames implements [store.Records].
func (s *Store) RecordNames(ctx context.Context) ([]string, error) {
	return s.texts(ctx, `SELECT name FROM stet_records ORDER BY name`)
}
