// Package folder offers the HTML and Markdown files below some paths as a
// [tools.Library].
//
// A file's id is its slash-separated path below the folder. Where several paths
// are given, the id starts with the path's own name or, if two have the same
// name, with the path below the folder that holds them all.
//
// Nothing outside the paths is reachable, and nothing below them that git ignores
// or whose name starts with a dot. A symbolic link is another id for the file that
// it leads to, provided that this file is offered too. If another folder takes the
// place of a given one, that is served from then on.
package folder

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/internal/gitignore"
	"github.com/stet-engine/stet/internal/joint"
	"github.com/stet-engine/stet/internal/ops"
	"github.com/stet-engine/stet/internal/safefile"
	"github.com/stet-engine/stet/internal/sibling"
	"github.com/stet-engine/stet/tools"
)

// Options configures a [Folder]. The zero Options are the defaults.
type Options struct {
	// Editor is the options of each file's editor, apart from its ID. Its History
	// is 1 if zero, since the bounds below do not count it.
	Editor editor.Options
	// MaxFiles and MaxBytes bound the files that stay open between calls, by
	// their number and their size on disk; 64 and 16 MiB if zero. The file used
	// last and those with unsaved edits always stay. A file that is closed
	// forgets its handles and its history.
	MaxFiles, MaxBytes int
	// NoIgnore also offers the files that git ignores.
	NoIgnore bool
}

// A Folder is the files below some paths. It reads a file when that is first
// used, and sees files come and go. It is safe for concurrent use.
type Folder struct {
	door
	opts     Options
	mounts   []*mount
	git      gitignore.Cache
	calls    sync.WaitGroup // holds on entries
	buffers  sync.Pool      // of *[]byte, for files that are only looked through
	searches pastSearches

	mu      sync.Mutex
	entries map[string]*entry // by the file's own id
	listed  map[string]bool   // the ids last seen in a listing; replaced, never changed
	clock   int
	closed  bool
}

// An entry is an open file. All but place and load are guarded by Folder.mu.
type entry struct {
	place
	load func() (*editor.Editor, error)

	editor  *editor.Editor // nil until it has loaded
	size    int
	holds   int  // calls that are using it now
	uses    int  // calls so far, apart from passes over many files
	usedAt  int  // by Folder.clock
	unsaved bool // as of the last time that nothing held it
}

// Open returns the files below paths, each of which is a folder or one HTML or
// Markdown file. It reads none of them, but ends any change to several that a crash has interrupted.
func Open(paths []string, opts Options) (*Folder, error) {
	mounts, err := mountAll(paths)
	if err != nil {
		return nil, err
	}
	opts.MaxFiles, opts.MaxBytes = cmp.Or(opts.MaxFiles, 64), cmp.Or(opts.MaxBytes, 16<<20)
	opts.Editor.History = cmp.Or(opts.Editor.History, 1)
	f := &Folder{opts: opts, mounts: mounts, entries: map[string]*entry{}}
	f.door = sibling.To[joint.Files](files{f})
	for _, m := range mounts {
		if err := safefile.Recover(m.dir); err != nil {
			return nil, err
		}
	}
	return f, nil
}

// IDs implements [tools.Library]. It passes over folders that it cannot read.
func (f *Folder) IDs(ctx context.Context) ([]string, error) {
	listed := map[string]bool{}
	for _, m := range f.mounts {
		ignored := f.ignoredIn(m)
		for name, d := range m.walk(ignored) {
			if d.Name() == safefile.JournalName {
				_ = safefile.Recover(filepath.Dir(place{m, name}.path())) // opening a file there reports an error
			}
			if hidden(d.Name()) && m.only == "" || editor.FileFormat(name) == "" || ignored(name, false) {
				continue
			}
			if id := (place{m, name}).id(); d.Type().IsRegular() {
				listed[id] = true
			} else if _, _, ok := f.resolve(id); ok {
				listed[id] = true
			}
		}
	}
	f.mu.Lock()
	f.listed = listed
	f.mu.Unlock()
	if p := passOf(ctx); p != nil {
		p.listed.Store(&listed)
	}
	return slices.Sorted(maps.Keys(listed)), nil
}

// Open implements [tools.Library]. Two ids of one file give the same editor.
//
// If a file with unsaved edits has gone, or cannot take in a change on disk, the
// editor comes with an error that matches [editor.ErrConflict], until
// [Folder.Discard] is called or the file is put right.
func (f *Folder) Open(ctx context.Context, id string) (*editor.Editor, func(), error) {
	en, err := f.hold(ctx, id)
	if err != nil {
		return nil, nil, err
	}
	e, err := en.load()
	f.mu.Lock()
	en.editor = e
	if passOf(ctx) == nil {
		f.clock++
		en.usedAt = f.clock
		en.uses++
	}
	f.mu.Unlock()
	if err != nil {
		f.release(en)
		return nil, nil, ops.Own(err)
	}
	if e.Unsaved() {
		if cause := e.Reload(); errors.Is(cause, fs.ErrNotExist) {
			err = &conflictError{en.id(), errors.New("the file has been removed")}
		} else if cause != nil {
			err = &conflictError{en.id(), cause}
		}
	}
	return e, sync.OnceFunc(func() { f.release(en) }), ops.Own(err)
}

// Opened implements [tools.Library]. The editors are sorted by id.
func (f *Folder) Opened() []*editor.Editor {
	f.mu.Lock()
	defer f.mu.Unlock()
	var editors []*editor.Editor
	for _, id := range slices.Sorted(maps.Keys(f.entries)) {
		if e := f.entries[id].editor; e != nil {
			editors = append(editors, e)
		}
	}
	return editors
}

// Locate returns the served folder that holds the file called id, and the file's
// slash-separated name in it, with links resolved. For a file that was given by
// itself, that is the folder that it is in. The file need not exist yet.
func (f *Folder) Locate(id string) (dir, name string, ok bool) {
	if p, _, ok := f.resolveIn(f.lastListing(), id); ok {
		return p.mount.realDir(), p.name, true
	}
	dir, name, err := files{f}.Place(id)
	return dir, name, err == nil
}

// hold returns the entry of the file called id, which stays until it is released.
func (f *Folder) hold(ctx context.Context, id string) (*entry, error) {
	p, size, ok := f.resolveIn(passOf(ctx).listing(), id)
	if asked, valid := f.parse(id); !ok && valid && safefile.Under(asked.mount.dir, asked.name).Await(ctx) {
		p, size, ok = f.resolve(id)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.closed {
		return nil, tools.Errorf(tools.Refused, "the server is stopping")
	}
	if !ok {
		en := f.entries[id]
		if en == nil || !en.unsaved {
			return nil, fmt.Errorf("%s: %w", id, fs.ErrNotExist)
		}
		p, size = en.place, en.size
	}
	en := f.entries[p.id()]
	if en == nil {
		opts := f.opts.Editor
		opts.ID = p.id()
		en = &entry{place: p, load: sync.OnceValues(func() (*editor.Editor, error) {
			return editor.OpenIn(p.mount.dir, p.name, opts)
		})}
		f.entries[p.id()] = en
	}
	en.size = size
	en.holds++
	f.calls.Add(1)
	return en, nil
}

func (f *Folder) release(en *entry) {
	defer f.calls.Done()
	f.mu.Lock()
	defer f.mu.Unlock()
	if en.holds--; en.holds > 0 {
		return
	}
	en.unsaved = en.editor != nil && en.editor.Unsaved()
	if !en.unsaved && (en.editor == nil || en.uses == 0) {
		delete(f.entries, en.id())
		return
	}
	f.trim()
}

// trim closes the files that were used longest ago, until the rest are within bounds.
func (f *Folder) trim() {
	var idle []*entry
	for _, en := range f.entries {
		if en.holds == 0 && !en.unsaved {
			idle = append(idle, en)
		}
	}
	slices.SortFunc(idle, func(a, b *entry) int { return b.usedAt - a.usedAt })
	bytes := 0
	for i, en := range idle {
		if bytes += en.size; i > 0 && (i >= f.opts.MaxFiles || bytes > f.opts.MaxBytes) {
			delete(f.entries, en.id())
		}
	}
}

// Close refuses new calls and waits for those that are running. It then writes
// each file with unsaved edits to a recovery file, and returns those, which the
// caller should show to the owner.
func (f *Folder) Close() ([]Recovery, error) {
	f.mu.Lock()
	f.closed = true
	f.mu.Unlock()
	f.calls.Wait()

	f.mu.Lock()
	defer f.mu.Unlock()
	var kept []Recovery
	var errs []error
	for _, id := range slices.Sorted(maps.Keys(f.entries)) {
		if en := f.entries[id]; en.editor.Unsaved() {
			if r, err := en.keep(); err != nil {
				errs = append(errs, err)
			} else {
				kept = append(kept, r)
			}
		}
	}
	clear(f.entries)
	return kept, errors.Join(errs...)
}
