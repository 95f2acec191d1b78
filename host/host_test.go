package host_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stet-engine/stet/doc/schemas"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/editor/collab"
	"github.com/stet-engine/stet/editor/review"
	"github.com/stet-engine/stet/host"
	"github.com/stet-engine/stet/internal/testenv"
	"github.com/stet-engine/stet/sanitize"
	"github.com/stet-engine/stet/store"
	"github.com/stet-engine/stet/store/sqlstore"
	"github.com/stet-engine/stet/tools"
	"github.com/stet-engine/stet/transform"
)

const terms = `{"type":"doc","content":[{"type":"paragraph","content":[{"type":"text","text":"Pay in 30 days."}]}]}`

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Fatalf("got the error %v, want %v", got, want)
	}
}

// database returns a store that has terms as "a".
func database(t testing.TB, source string) *sqlstore.Store {
	db, err := sqlstore.Open(t.Context(), source)
	check(t, err)
	t.Cleanup(func() { db.Close() })
	check(t, newHost(db).Create(t.Context(), "a", []byte(terms)))
	return db
}

func sqlite(t testing.TB) *sqlstore.Store { return database(t, filepath.Join(t.TempDir(), "a.db")) }

func newHost(s store.Store) *host.Host { return host.New(s, schemas.Tiptap(), host.Options{}) }

// replica returns "a" as a new process has it.
func replica(t testing.TB, s store.Store) *editor.Editor {
	t.Helper()
	e, _, err := newHost(s).Open(t.Context(), "a")
	check(t, err)
	return e
}

func replace(e *editor.Editor, old, text string) error {
	_, err := e.Edit(editor.Op{Kind: editor.Replace, Target: editor.Target{Text: old}, Content: sanitize.Text(text)})
	return err
}

func wantText(t *testing.T, e *editor.Editor, want string) {
	t.Helper()
	check(t, e.Sync(t.Context()))
	if got := e.Doc().Content().PlainText(); got != want {
		t.Fatalf("the text is %q, want %q", got, want)
	}
}

// A faulty store lets a test come between an editor and the commits that it offers.
type faulty struct {
	store.Store
	commit func(try int, commit func() error) error
	tries  atomic.Int32
	down   atomic.Bool
}

var errDatabase = errors.New("password authentication failed for user admin")

func (f *faulty) Commit(ctx context.Context, id string, c store.Commit, after *store.Snapshot) error {
	return f.commit(int(f.tries.Add(1)), func() error { return f.Store.Commit(ctx, id, c, after) })
}

func (f *faulty) Since(ctx context.Context, id string, version int) ([]store.Commit, error) {
	if f.down.Load() {
		return nil, errDatabase
	}
	return f.Store.Since(ctx, id, version)
}

func TestWriteThatLosesIsRedone(t *testing.T) {
	for _, c := range []struct {
		old, other, want string
		err              error
	}{
		{"Pay", "Please pay", "Please pay in 60 days.", nil},
		{"30", "45", "Pay in 45 days.", editor.ErrStale},
	} {
		db := sqlite(t)
		e := replica(t, &faulty{Store: db, commit: func(try int, commit func() error) error {
			if try == 1 {
				check(t, replace(replica(t, db), c.old, c.other))
			}
			return commit()
		}})
		wantError(t, e.Replace(e.Find("30")[0].Handle, sanitize.Text("60")), c.err)
		wantText(t, e, c.want)
		wantText(t, replica(t, db), c.want)
	}
}

func TestReadersDoNotWaitForACommit(t *testing.T) {
	db := sqlite(t)
	var e *editor.Editor
	e = replica(t, &faulty{Store: db, commit: func(try int, commit func() error) error {
		if try > 1 {
			return commit()
		}
		wantText(t, e, "Pay in 30 days.")
		check(t, commit())
		wantText(t, e, "Pay in 30 days.") // it is stored, but its writer has yet to hear
		return nil
	}})
	result, err := e.Edit(editor.Op{Kind: editor.Replace, Target: editor.Target{Text: "30"}, Content: sanitize.Text("60")})
	check(t, err)
	check(t, e.Replace(result.Ops[0].Handle, sanitize.Text("90")))
	wantText(t, replica(t, db), "Pay in 90 days.")
}

func TestCommitWithNoAnswer(t *testing.T) {
	const before, after = "Pay in 30 days.", "Pay in 30 working days."
	for name, c := range map[string]struct {
		taken, staysDown bool
		want             string
		err              error
	}{
		"the commit is lost":          {false, false, after, nil},
		"the answer is lost":          {true, false, after, nil},
		"the commit and the database": {false, true, before, editor.ErrInDoubt},
		"the answer and the database": {true, true, after, editor.ErrInDoubt},
	} {
		t.Run(name, func(t *testing.T) {
			f := &faulty{Store: sqlite(t)}
			f.commit = func(try int, commit func() error) error {
				if try > 1 && !c.staysDown {
					return commit()
				}
				if try == 1 && c.taken {
					check(t, commit())
				}
				f.down.Store(c.staysDown)
				return errDatabase
			}
			e := replica(t, f)
			wantError(t, replace(e, "days", "working days"), c.err)
			f.down.Store(false)
			wantText(t, e, c.want)
			wantText(t, replica(t, f), c.want)
		})
	}
}

func TestModelIsNotShownTheDatabase(t *testing.T) {
	f := &faulty{Store: sqlite(t)}
	f.commit = func(int, func() error) error {
		f.down.Store(true)
		return errDatabase
	}
	var reported error
	set := tools.New(tools.Options{Library: newHost(f), After: func(r tools.Report) { reported = r.Err }})
	for _, advice := range []string{"Read the document", "repeat the call"} { // in doubt, and then down
		reply := set.Call(t.Context(), "openleaf_edit", json.RawMessage(`{"id":"a","ops":[{"op":"delete","text":"30"}]}`))
		if reply.Error != tools.Unavailable || strings.Contains(reply.String(), "password") || !strings.Contains(reply.String(), advice) {
			t.Errorf("the reply is %s", reply)
		}
		wantError(t, reported, errDatabase)
	}
	f.down.Store(false)
	if reply := set.Call(t.Context(), "openleaf_get_document", json.RawMessage(`{"id":"b"}`)); reply.Error != tools.UnknownEditor {
		t.Errorf("for an unknown id, the reply is %s", reply)
	}
}

func TestRevisionsOutlastARestart(t *testing.T) {
	db := sqlite(t)
	e := replica(t, db)
	first := e.Revision()
	for n := 30; n < 280; n++ { // past two snapshots
		check(t, replace(e, fmt.Sprint(n), fmt.Sprint(n+1)))
	}
	again := replica(t, db)
	wantText(t, again, "Pay in 280 days.")
	last, err := db.Load(t.Context(), "a")
	check(t, err)
	if again.Revision() != first+250 || last.Revision < first+150 {
		t.Errorf("from revision %d, the editor is at %d and the snapshot at %d", first, again.Revision(), last.Revision)
	}
}

func TestDocumentMadeAnew(t *testing.T) {
	db := sqlite(t)
	h := newHost(db)
	e, _, err := h.Open(t.Context(), "a")
	check(t, err)
	a, _, err := h.Authority(t.Context(), "a")
	check(t, err)
	handle, revision, version := e.Find("30")[0].Handle, e.Revision(), a.Snapshot().Version

	check(t, db.Delete(t.Context(), "a"))
	_, _, err = h.Open(t.Context(), "a")
	wantError(t, err, fs.ErrNotExist)
	check(t, h.Create(t.Context(), "a", []byte(strings.Replace(terms, "Pay", "Ship", 1))))

	wantError(t, e.Replace(handle, sanitize.Text("60")), editor.ErrStale)
	_, err = e.Write(editor.Request{BaseRevision: &revision, Ops: []editor.Op{{Kind: editor.Delete, Target: editor.Target{Scope: editor.ScopeDocument}}}})
	wantError(t, err, editor.ErrStaleRevision)
	wantError(t, a.Receive(typing(version, "x")), collab.ErrVersion)
	check(t, a.Receive(typing(a.Snapshot().Version, "Do: ")))
	wantText(t, replica(t, db), "Do: Ship in 30 days.")
}

func typing(version int, text string) collab.Submission {
	step := `{"stepType":"replace","from":1,"to":1,"slice":{"content":[{"type":"text","text":"` + text + `"}]}}`
	return collab.Submission{Version: version, ClientID: json.RawMessage(`"ann"`), Steps: []json.RawMessage{json.RawMessage(step)}}
}

func TestClientChangesReplica(t *testing.T) {
	db := sqlite(t)
	first := collab.New(replica(t, db))
	version := first.Snapshot().Version
	waiting := collab.New(replica(t, db))
	updates := make(chan collab.Update)
	go func() {
		update, _ := waiting.Since(t.Context(), version)
		updates <- update
	}()
	check(t, first.Receive(typing(version, "Do: ")))

	later := collab.New(replica(t, db)) // it never had that version
	wantError(t, later.Receive(typing(version, "Do: ")), collab.ErrBehind)
	update, err := later.Since(t.Context(), version)
	check(t, err)
	for _, u := range []collab.Update{update, <-updates} {
		if u.Version != version+1 || len(u.Steps) != 1 || string(u.ClientIDs[0]) != `"ann"` {
			t.Errorf("the client gets %+v, and not its own step", u)
		}
	}
}

func TestChangePastTheContentLimitIsReplicated(t *testing.T) {
	db := sqlite(t)
	e, other := replica(t, db), replica(t, db)
	text := strings.Repeat("\"long\" ", 1<<18)
	check(t, e.Apply(func(tr *transform.Transform) error { return tr.InsertText(1, 1, text) }))
	wantText(t, other, text+"Pay in 30 days.")
}

func TestOnlyIdleDocumentsAreDropped(t *testing.T) {
	h := host.New(sqlite(t), schemas.Tiptap(), host.Options{Keep: 2})
	held, _, err := h.Open(t.Context(), "a")
	check(t, err)
	for i := range 5 {
		check(t, h.Create(t.Context(), fmt.Sprint(i), []byte(terms)))
		_, release, err := h.Open(t.Context(), fmt.Sprint(i))
		check(t, err)
		release()
	}
	if again, _, err := h.Open(t.Context(), "a"); err != nil || again != held || len(h.Opened()) != 3 {
		t.Errorf("%d documents are open, and the one in use was kept: %v (error: %v)", len(h.Opened()), again == held, err)
	}
}

func TestReviewOnTwoReplicas(t *testing.T) {
	db := sqlite(t)
	open := func() *review.Document {
		report := func(err error) { t.Error(err) }
		return review.New(review.InRecords(db), review.Options{Report: report}).Open("a", replica(t, db))
	}
	both := []*review.Document{open(), open()}
	_, err := both[0].Comment(editor.Target{Text: "days"}, "Ann", "Working days?")
	check(t, err)
	const turns = 40
	filler := strings.Repeat(" more", 300) // so that the log has several parts
	for n := range turns {
		check(t, replace(both[n%2].Editor(), fmt.Sprint(30+n), fmt.Sprint(31+n, filler)))
	}

	d := open()
	runs, err := d.Runs()
	check(t, err)
	threads, err := d.Threads()
	check(t, err)
	if len(runs) != turns || len(threads) != 1 || threads[0].Gone || threads[0].Text != "days" {
		t.Fatalf("there are %d runs, and the threads %+v", len(runs), threads)
	}
	check(t, d.Revert(turns))
	wantText(t, both[1].Editor(), fmt.Sprint("Pay in ", 29+turns, strings.Repeat(filler, turns-1), " days."))
	if ids, err := review.InRecords(db).Documents(); err != nil || fmt.Sprint(ids) != "[a]" {
		t.Errorf("the records are of %q (error: %v)", ids, err)
	}
}

func TestProposalAcceptedOnAnotherReplica(t *testing.T) {
	db := sqlite(t)
	open := func() *review.Document {
		return review.New(review.InRecords(db), review.Options{}).Open("a", replica(t, db))
	}
	agent, owner := open(), open()
	op := editor.Op{Kind: editor.Replace, Target: editor.Target{Text: "30"}, Content: sanitize.Text("60")}
	_, err := agent.Stage("agent", "Assistant", editor.Request{Ops: []editor.Op{op}})
	check(t, err)
	_, err = agent.Submit("agent", "Longer terms")
	check(t, err)
	proposals, err := owner.Proposals()
	check(t, err)
	check(t, replace(replica(t, db), "Pay", "Please pay"))
	check(t, owner.Accept(proposals[0].Changes...))
	wantText(t, agent.Editor(), "Please pay in 60 days.")
}

// Never make a fixture anew: add another for a new format.
func TestStoredFormatOpens(t *testing.T) {
	dir := t.TempDir()
	check(t, os.CopyFS(dir, os.DirFS("testdata")))
	db, err := sqlstore.Open(t.Context(), filepath.Join(dir, "format1.db"))
	check(t, err)
	defer db.Close()
	d := review.New(review.InRecords(db), review.Options{}).Open("a", replica(t, db))
	wantText(t, d.Editor(), "Do: Pay in 60 days.")
	if threads, err := d.Threads(); err != nil || len(threads) != 1 || threads[0].Gone || threads[0].Text != "days" {
		t.Errorf("the threads are %+v (error: %v)", threads, err)
	}
	check(t, d.Revert(1))
	wantText(t, replica(t, db), "Do: Pay in 30 days.")
}

func TestOnlySQLStoreImportsDrivers(t *testing.T) {
	out, err := exec.Command(testenv.Program(t, "go"), "list", "-deps", ".", "../editor/...", "../tools/mcp", "../cmd/stet").Output()
	check(t, err)
	for _, name := range []string{"modernc.org/", "github.com/jackc/", "\ndatabase/sql\n"} {
		if strings.Contains(string(out), name) {
			t.Errorf("the library imports %q", name)
		}
	}
}

// mortal records are those of a process that can die.
type mortal struct {
	store.Records
	dead atomic.Bool
}

func (m *mortal) SwapRecord(ctx context.Context, name, old string, r store.Record) error {
	if m.dead.Load() {
		return errDatabase
	}
	return m.Records.SwapRecord(ctx, name, old, r)
}

func TestReplicaDiesWithTheLogLocked(t *testing.T) {
	if testing.Short() {
		t.Skip("it waits for a lock to run out")
	}
	db := sqlite(t)
	records := &mortal{Records: db}
	doomed := replica(t, &faulty{Store: db, commit: func(_ int, commit func() error) error {
		records.dead.Store(true)
		return commit()
	}})
	review.New(review.InRecords(records), review.Options{}).Open("a", doomed)
	check(t, replace(doomed, "30", "60"))

	d := review.New(review.InRecords(db), review.Options{}).Open("a", replica(t, db))
	check(t, replace(d.Editor(), "Pay", "Ship"))
	check(t, d.Revert(1))
	wantText(t, d.Editor(), "Ship in 30 days.")
}

// Writers and waiting collab clients share each of two replicas.
func TestConcurrentReplicas(t *testing.T) {
	const writers, words = 4, 15
	db := sqlite(t)
	replicas := []*editor.Editor{replica(t, db), replica(t, db)}
	for _, e := range replicas {
		review.New(review.InRecords(db), review.Options{}).Open("a", e)
	}
	var wg sync.WaitGroup
	for i := range writers {
		e := replicas[i%2].As(fmt.Sprint("agent", i))
		handle, a := e.Find("30")[0].Handle, collab.New(e)
		version := a.Snapshot().Version
		wg.Go(func() {
			for n := range words {
				if err := e.Insert(handle, editor.After, sanitize.Text(fmt.Sprintf(" w%d.%d", i, n))); err != nil {
					t.Error(err)
					return
				}
			}
		})
		wg.Go(func() {
			for steps := 0; steps < writers*words && !t.Failed(); {
				ctx, cancel := context.WithTimeout(t.Context(), time.Second)
				update, err := a.Since(ctx, version+steps)
				cancel()
				if err != nil {
					t.Error(err)
				}
				steps += len(update.Steps)
			}
		})
	}
	wg.Wait()
	text := replica(t, db).Doc().Content().PlainText()
	wantText(t, replicas[0], text)
	wantText(t, replicas[1], text)
	found := strings.Fields(text)
	if all := len(found); all != 4+writers*words || len(slices.Compact(slices.Sorted(slices.Values(found)))) != all {
		t.Errorf("not every word is there once: %s", text)
	}
}

// A watched store calls a function after each read of a record.
type watched struct {
	store.Store
	read func(found bool)
}

func (w watched) Record(ctx context.Context, name string) (store.Record, error) {
	record, err := w.Store.Record(ctx, name)
	w.read(err == nil)
	return record, err
}

func TestAgentsGiveWayToAClient(t *testing.T) {
	db := sqlite(t)
	a := collab.New(replica(t, db))
	var submission *collab.Submission // on its way
	waits := 0
	agent := replica(t, watched{db, func(paused bool) {
		if paused {
			waits++
			check(t, a.Receive(*submission))
		}
	}})
	for _, words := range [][2]string{{"30", "40"}, {"40", "50"}, {"50", "60"}} {
		submission = new(typing(a.Snapshot().Version, "Do: "))
		check(t, replace(agent, words[0], words[1])) // within each of the client's round trips
		if waits == 0 {
			wantError(t, a.Receive(*submission), collab.ErrBehind)
		}
	}
	check(t, replace(agent, "60", "70"))
	wantText(t, agent, "Do: Pay in 70 days.")
	if waits != 1 {
		t.Errorf("the agent found %d pauses, want 1", waits)
	}
}
