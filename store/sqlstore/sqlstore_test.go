package sqlstore_test

import (
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/stet-engine/stet/internal/pgtest"
	"github.com/stet-engine/stet/store"
	"github.com/stet-engine/stet/store/sqlstore"
)

func TestSQLite(t *testing.T) { testStore(t, filepath.Join(t.TempDir(), "a b?#%.db")) }

func TestPostgreSQL(t *testing.T) { testStore(t, pgtest.Start(t)) }

// testStore checks the contract of [store.Store], through stores that are opened at
// the same moment as replicas' are.
func testStore(t *testing.T, source string) {
	stores := make([]*sqlstore.Store, 4)
	var wg sync.WaitGroup
	for i := range stores {
		wg.Go(func() {
			s, err := sqlstore.Open(t.Context(), source)
			if err != nil {
				t.Error(err)
				return
			}
			stores[i] = s
			t.Cleanup(func() { s.Close() })
		})
	}
	if wg.Wait(); t.Failed() {
		return
	}
	t.Run("documents", func(t *testing.T) { testDocuments(t, stores[0], stores[1]) })
	t.Run("one winner", func(t *testing.T) { testOneWinner(t, stores) })
	t.Run("records", func(t *testing.T) { testRecords(t, stores[0]) })
}

func wantError(t *testing.T, what string, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Fatalf("%s: got the error %v, want %v", what, got, want)
	}
}

func testDocuments(t *testing.T, a, b *sqlstore.Store) {
	ctx := t.Context()
	const v = 1 << 30
	first := store.Snapshot{Version: v, Revision: 7, Doc: []byte(`{"é":"\u0000"}`)}
	wantError(t, "create", a.Create(ctx, "d", first), nil)
	wantError(t, "create again", b.Create(ctx, "d", first), store.ErrExists)
	for _, id := range []string{"D", "", "d\x00", "\xff"} {
		_, err := b.Load(ctx, id)
		wantError(t, "load another", err, store.ErrNotFound)
		_, err = b.Since(ctx, id, v)
		wantError(t, "commits of another", err, store.ErrNotFound)
	}

	commits := []store.Commit{{Base: v, Version: v + 2, Data: []byte(`"a"`)}, {Base: v + 2, Version: v + 20000, Data: []byte(`"b"`)}}
	wantError(t, "commit", a.Commit(ctx, "d", commits[0], nil), nil)
	wantError(t, "commit to an old version", b.Commit(ctx, "d", commits[0], &store.Snapshot{}), store.ErrBehind)
	wantError(t, "commit", b.Commit(ctx, "d", commits[1], nil), nil)
	if got, err := b.Load(ctx, "d"); err != nil || !cmp.Equal(got, first) {
		t.Errorf("the snapshot is %v, want the first (error: %v)", got, err)
	}
	for version, want := range map[int][]store.Commit{v: commits, v + 2: commits[1:], v + 20000: nil} {
		if got, err := a.Since(ctx, "d", version); err != nil || !cmp.Equal(got, want) {
			t.Errorf("since %d: got %v, want %v (error: %v)", version, got, want, err)
		}
	}
	for _, version := range []int{0, v + 1, v + 20001} {
		_, err := a.Since(ctx, "d", version)
		wantError(t, fmt.Sprint("since ", version), err, store.ErrGone)
	}

	last := store.Snapshot{Version: v + 20001, Revision: 10, Doc: []byte(`{}`)}
	wantError(t, "commit with a snapshot", a.Commit(ctx, "d", store.Commit{Base: v + 20000, Version: v + 20001, Data: []byte(`"c"`)}, &last), nil)
	if got, err := b.Load(ctx, "d"); err != nil || !cmp.Equal(got, last) {
		t.Errorf("the snapshot is %v, want the last (error: %v)", got, err)
	}
	_, err := b.Since(ctx, "d", v)
	wantError(t, "commits long before the snapshot", err, store.ErrGone)
	_, err = b.Since(ctx, "d", v+2)
	wantError(t, "commits just before the snapshot", err, nil)

	if ids, err := a.IDs(ctx, "", 10); err != nil || !slices.Equal(ids, []string{"d"}) {
		t.Errorf("the ids are %q (error: %v)", ids, err)
	}
	wantError(t, "delete", a.Delete(ctx, "d"), nil)
	wantError(t, "delete again", a.Delete(ctx, "d"), store.ErrNotFound)
	wantError(t, "create anew", b.Create(ctx, "d", first), nil)
	if got, err := b.Since(ctx, "d", v); err != nil || got != nil {
		t.Errorf("a new document has the commits %v (error: %v)", got, err)
	}
}

func testOneWinner(t *testing.T, stores []*sqlstore.Store) {
	wantError(t, "create", stores[0].Create(t.Context(), "race", store.Snapshot{Doc: []byte(`{}`)}), nil)
	for version := range 10 {
		var winners atomic.Int32
		var wg sync.WaitGroup
		for _, s := range stores {
			wg.Go(func() {
				err := s.Commit(t.Context(), "race", store.Commit{Base: version, Version: version + 1, Data: []byte(`{}`)}, nil)
				if err == nil {
					winners.Add(1)
				} else if !errors.Is(err, store.ErrBehind) {
					t.Error(err)
				}
			})
		}
		if wg.Wait(); winners.Load() != 1 {
			t.Fatalf("%d commits to one version were taken", winners.Load())
		}
	}
}

func testRecords(t *testing.T, s store.Records) {
	ctx := t.Context()
	one, two := store.Record{Tag: "1"}, store.Record{Tag: "2", Data: []byte("007\x00\xff")}
	wantError(t, "add", s.SwapRecord(ctx, "r", "", one), nil)
	wantError(t, "add again", s.SwapRecord(ctx, "r", "", two), store.ErrBehind)
	wantError(t, "swap", s.SwapRecord(ctx, "r", "1", two), nil)
	wantError(t, "swap an old one", s.SwapRecord(ctx, "r", "1", one), store.ErrBehind)
	wantError(t, "remove an old one", s.SwapRecord(ctx, "r", "1", store.Record{}), store.ErrBehind)
	if got, err := s.Record(ctx, "r"); err != nil || !cmp.Equal(got, two) {
		t.Errorf("the record is %q, want %q (error: %v)", got, two, err)
	}
	if names, err := s.RecordNames(ctx); err != nil || !slices.Equal(names, []string{"r"}) {
		t.Errorf("the names are %q (error: %v)", names, err)
	}
	wantError(t, "remove", s.SwapRecord(ctx, "r", "2", store.Record{}), nil)
	_, err := s.Record(ctx, "r")
	wantError(t, "read a removed one", err, store.ErrNotFound)
}

func TestNewerFormat(t *testing.T) {
	db, err := sql.Open("sqlite", filepath.Join(t.TempDir(), "a.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if _, err := db.Exec(`CREATE TABLE stet_format (format INTEGER); INSERT INTO stet_format VALUES (2)`); err != nil {
		t.Fatal(err)
	}
	_, err = sqlstore.New(t.Context(), db)
	wantError(t, "open", err, sqlstore.ErrNewer)
}
