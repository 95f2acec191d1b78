package fuzz

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stet-engine/stet/doc/schemas"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/editor/collab"
	"github.com/stet-engine/stet/host"
	"github.com/stet-engine/stet/store"
)

func FuzzStore(f *testing.F) {
	for i := range 40 {
		f.Add(slices.Concat(seedScript(i), seedScript(i+40), seedScript(i+80)))
	}
	f.Fuzz(func(t *testing.T, script []byte) { fuzzStore(t, script) })
}

// A cluster is hosts on one store, with a model of their document: a list of words, each
// of which occurs once. The model changes at the moment that the store takes a commit.
type cluster struct {
	testing.TB
	*choices
	db       *memory
	replicas []*replica
	calm     bool // nothing fails or comes between

	words    []string
	revision int
	made     int // how many words there have been
}

// A replica is a host, and its unreliable line to the store.
type replica struct {
	*memory
	cluster *cluster
	host    *host.Host
	busy    bool
	landed  func()                   // is told when the store takes a commit
	handles map[string]editor.Handle // on words
}

var errLine = errors.New("the connection was reset")

// fuzzStore has three hosts write one document, in the middle of each other's exchanges with the store.
func fuzzStore(t testing.TB, script []byte) {
	cl := &cluster{TB: t, choices: decode(script), db: &memory{}, words: []string{"first", "last"}}
	cl.revision = pick(cl.choices, 7, 96, 99) // every 100th has a snapshot
	cl.db.Create(t.Context(), "d", store.Snapshot{Version: 1000, Revision: cl.revision,
		Doc: []byte(`{"type":"doc","content":[{"type":"paragraph","content":[{"type":"text","text":"first last"}]}]}`)})
	for range 3 {
		r := &replica{memory: cl.db, cluster: cl}
		r.restart()
		cl.replicas = append(cl.replicas, r)
	}
	for cl.more() {
		cl.act()
	}
	cl.calm = true
	for _, r := range cl.replicas {
		r.checkCurrent()
		r.restart()
		r.checkCurrent()
	}
}

// act has a host do something, unless it is doing something already.
func (cl *cluster) act() {
	n := cl.below(len(cl.replicas))
	r := cl.replicas[n]
	if r.busy {
		return
	}
	r.busy = true
	defer func() { r.busy = false }()
	action := pick(cl.choices, "write", "write", "write", "write", "type", "type", "find", "read", "restart", "renew")
	cl.Logf("host %d: %s", n, action)
	switch action {
	case "write":
		r.write()
	case "type":
		r.personTypes()
	case "find":
		r.find()
	case "read":
		r.checkCurrent()
	case "restart":
		r.restart()
	case "renew":
		r.landed = func() { cl.revision = cl.db.snapshot.Revision }
		r.host.Renew(cl.Context(), "d") // whether or not that works, the content must stay
	}
}

func (cl *cluster) newWord() string {
	cl.made++
	return fmt.Sprintf("w%dx", cl.made)
}

// exchange makes one call to the store. Another host may act before it or after it, and
// the request or the answer may be lost.
func (r *replica) exchange(call func() error) error {
	event := ""
	if !r.cluster.calm {
		event = pick(r.cluster.choices, "", "", "", "", "", "", "", "late", "slow", "request lost", "answer lost")
	}
	if event != "" {
		r.cluster.Log(event)
	}
	if event == "request lost" {
		return errLine
	}
	if event == "late" {
		r.cluster.act()
	}
	err := call()
	if event == "slow" {
		r.cluster.act()
	}
	if event == "answer lost" {
		return errLine
	}
	return err
}

func (r *replica) Load(ctx context.Context, id string) (s store.Snapshot, err error) {
	err = r.exchange(func() error {
		s, err = r.memory.Load(ctx, id)
		return err
	})
	return s, err
}

func (r *replica) Since(ctx context.Context, id string, version int) (commits []store.Commit, err error) {
	err = r.exchange(func() error {
		commits, err = r.memory.Since(ctx, id, version)
		return err
	})
	return commits, err
}

func (r *replica) Commit(ctx context.Context, id string, c store.Commit, after *store.Snapshot) error {
	return r.exchange(func() error {
		err := r.memory.Commit(ctx, id, c, after)
		if err == nil {
			r.landed()
		}
		return err
	})
}

func (r *replica) restart() {
	r.host, r.handles = host.New(r, schemas.Tiptap(), host.Options{}), map[string]editor.Handle{}
}

// open returns the document, or nil if the store cannot be reached. It stays in memory.
func (r *replica) open() *editor.Editor {
	r.landed = func() { r.cluster.Fatal("opening the document made a commit") }
	e, release, err := r.host.Open(r.cluster.Context(), "d")
	if errors.Is(err, editor.ErrUnavailable) && !r.cluster.calm {
		return nil
	}
	if err != nil {
		r.cluster.Fatalf("opening: %v", err)
	}
	release()
	return e
}

// checkCurrent checks that the host has the model's words and revision.
func (r *replica) checkCurrent() {
	cl := r.cluster
	defer func(was bool) { cl.calm = was }(cl.calm)
	cl.calm = true
	d, revision := r.open().Snapshot()
	if got, want := d.Content().PlainText(), strings.Join(cl.words, " "); got != want || revision != cl.revision {
		cl.Fatalf("the host has %q at revision %d, not %q at %d", got, revision, want, cl.revision)
	}
}

func (r *replica) find() {
	word := pick(r.cluster.choices, r.cluster.words...)
	if e := r.open(); e != nil {
		for _, m := range e.Find(word) {
			r.handles[word] = m.Handle
		}
	}
}

// attempt runs write, which is to put new in the place of the word old. It returns the
// revision that this made, or 0. A write that is acknowledged must have been stored once,
// and one that fails never, unless it says that it is in doubt.
func (r *replica) attempt(old string, new []string, write func() error) (revision int, err error) {
	cl := r.cluster
	r.landed = func() {
		i := slices.Index(cl.words, old)
		if i < 0 || revision != 0 {
			cl.Fatalf("the write of %q over %q was stored twice, or with its target gone from %q", new, old, cl.words)
		}
		cl.words = slices.Replace(cl.words, i, i+1, new...)
		cl.revision++
		revision = cl.revision
	}
	err = write()
	cl.Logf("%q to %q: %v", old, new, err)
	if stored := revision != 0; stored != (err == nil) && !errors.Is(err, editor.ErrInDoubt) {
		cl.Fatalf("stored is %v, and the answer is %v", stored, err)
	}
	return revision, err
}

// write replaces a word as an agent, by its text or by a handle.
func (r *replica) write() {
	cl, e := r.cluster, r.open()
	if e == nil {
		return
	}
	old := pick(cl.choices, cl.words...)
	new := pick(cl.choices, []string{cl.newWord()}, []string{cl.newWord(), cl.newWord()})
	target := editor.Target{Text: old}
	if h, ok := r.handles[old]; ok {
		target = editor.Target{Handle: h}
	}
	request := editor.Request{Ops: []editor.Op{{Kind: editor.Replace, Target: target, Plain: strings.Join(new, " ")}}}
	base := e.Revision()
	if cl.oneIn(4) {
		request.BaseRevision = &base
	}
	var result editor.Result
	revision, err := r.attempt(old, new, func() (err error) {
		result, err = e.Write(request)
		return err
	})
	unconditional := request.BaseRevision == nil && target.Text != ""
	switch {
	case err == nil && result.Revision != revision:
		cl.Fatalf("revision %d was acknowledged as %d", revision, result.Revision)
	case revision != 0 && request.BaseRevision != nil && revision != base+1:
		cl.Fatalf("a write for revision %d made revision %d", base, revision)
	case err != nil && unconditional && slices.Contains(cl.words, old) && !errors.Is(err, editor.ErrUnavailable):
		cl.Fatalf("the word is there, and the write failed: %v", err)
	}
}

// personTypes adds a word as a collab client does, by its position in some version.
func (r *replica) personTypes() {
	cl := r.cluster
	authority, release, err := r.host.Authority(cl.Context(), "d")
	if err != nil {
		return
	}
	defer release()
	seen := authority.Snapshot()
	text := seen.Doc.Content().PlainText()
	old, word := pick(cl.choices, strings.Fields(text)...), cl.newWord()
	step := fmt.Sprintf(`{"stepType":"replace","from":%[1]d,"to":%[1]d,"slice":{"content":[{"type":"text","text":"%s "}]}}`, 1+strings.Index(text, old), word)
	r.attempt(old, []string{word, old}, func() error {
		return authority.Receive(collab.Submission{Version: seen.Version, Steps: []json.RawMessage{[]byte(step)}, ClientID: []byte("1")})
	})
}
