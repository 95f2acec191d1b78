package host_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/editor/collab"
	"github.com/stet-engine/stet/editor/review"
	"github.com/stet-engine/stet/store"
	"github.com/stet-engine/stet/store/sqlstore"
)

func TestDeleteTakesTheRecords(t *testing.T) {
	db := sqlite(t)
	h, desk := newHost(db), review.New(review.InRecords(db), review.Options{Report: func(err error) { t.Error(err) }})
	check(t, h.Create(t.Context(), "b", []byte(terms)))
	open := map[string]*review.Document{}
	for _, id := range []string{"a", "b"} {
		e, _, err := h.Open(t.Context(), id)
		check(t, err)
		open[id] = desk.Open(id, e)
		_, err = open[id].Comment(editor.Target{Text: "days"}, "Ann", strings.Repeat("Long. ", 1000))
		check(t, err)
		check(t, replace(open[id].Editor(), "30", "60"))
	}

	check(t, db.Delete(t.Context(), "a"))
	if ids, err := review.InRecords(db).Documents(); err != nil || len(ids) != 1 || ids[0] != "b" {
		t.Fatalf("the records are of %q (error: %v)", ids, err)
	}
	check(t, h.Create(t.Context(), "a", []byte(terms)))
	check(t, replace(open["a"].Editor(), "30", "90"))
	threads, err := open["a"].Threads()
	check(t, err)
	runs, err := open["a"].Runs()
	check(t, err)
	if len(threads) != 0 || len(runs) != 1 {
		t.Errorf("the new document has %d threads and %d runs, want 0 and 1", len(threads), len(runs))
	}
}

// A restorable is a store whose database can be exchanged for its backup.
type restorable struct{ store.Store }

// withBackup returns a store, and a copy of it as it is now.
func withBackup(t *testing.T) (*restorable, store.Store) {
	live, backup := filepath.Join(t.TempDir(), "live"), filepath.Join(t.TempDir(), "backup")
	check(t, os.Mkdir(live, 0o700))
	check(t, database(t, filepath.Join(live, "a.db")).Close())
	check(t, os.CopyFS(backup, os.DirFS(live)))
	open := func(dir string) store.Store {
		db, err := sqlstore.Open(t.Context(), filepath.Join(dir, "a.db"))
		check(t, err)
		t.Cleanup(func() { db.Close() })
		return db
	}
	return &restorable{open(live)}, open(backup)
}

func TestRestoredBackup(t *testing.T) {
	for name, notice := range map[string]func(context.Context, store.Store, *editor.Editor) error{
		"the host renews it": func(ctx context.Context, s store.Store, _ *editor.Editor) error {
			return newHost(s).Renew(ctx, "a")
		},
		"a replica has seen the lost time": func(ctx context.Context, _ store.Store, e *editor.Editor) error {
			return e.Sync(ctx)
		},
	} {
		t.Run(name, func(t *testing.T) {
			db, backup := withBackup(t)
			e, idle := replica(t, db), replica(t, db)
			a := collab.New(e)
			check(t, a.Receive(typing(a.Snapshot().Version, "Lost: ")))
			revision, version := e.Revision(), a.Snapshot().Version

			db.Store = backup
			check(t, notice(t.Context(), db, e))
			fresh := collab.New(replica(t, db))
			check(t, fresh.Receive(typing(fresh.Snapshot().Version, "Do: "))) // as many steps as were lost

			erase := []editor.Op{{Kind: editor.Delete, Target: editor.Target{Scope: editor.ScopeDocument}}}
			for _, e := range []*editor.Editor{e, idle, replica(t, db)} {
				_, err := e.Write(editor.Request{BaseRevision: &revision, Ops: erase})
				wantError(t, err, editor.ErrStaleRevision)
				wantText(t, e, "Do: Pay in 30 days.")
			}
			for _, a := range []*collab.Authority{a, fresh} {
				wantError(t, a.Receive(typing(version, "x")), collab.ErrVersion)
				wantError(t, a.Receive(typing(version-1, "x")), collab.ErrVersion)
			}
		})
	}
}

func TestLostVersionIsReachedAgain(t *testing.T) {
	db, backup := withBackup(t)
	e := replica(t, db)
	check(t, replace(e, "Pay", "Please pay"))
	revision := e.Revision()

	db.Store = backup
	check(t, replace(replica(t, db), "days", "weeks"))
	check(t, replace(e, "30", "60")) // e has the store's version, but not its document
	wantText(t, e, "Pay in 60 weeks.")
	wantText(t, replica(t, db), "Pay in 60 weeks.")
	if e.Revision() == revision+1 {
		t.Error("the revisions of the lost time go on")
	}
}
