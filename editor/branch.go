package editor

// A branch is a fork whose changes can become those of its editor, the trunk. That lets
// a change to several documents be worked out first, and then made in all at once.

import (
	"slices"

	"github.com/stet-engine/stet/internal/filestate"
	"github.com/stet-engine/stet/internal/safefile"
	"github.com/stet-engine/stet/mapping"
)

type branch struct {
	trunk    *state
	revision int // at which it left the trunk
	start    *filestate.State
	commits  []*transaction
	changes  []Change // one for each commit
}

// Branch is like Fork, but the result can land.
func (in internals) Branch() *Editor {
	fork := in.Fork()
	fork.branch = &branch{trunk: in.e.state, revision: fork.revision, start: fork.file}
	return fork
}

// Changes returns all that was done in a branch, for its Diff.
func (in internals) Changes() Result {
	e := in.e
	return Result{Before: e.branch.start.Doc(), After: e.doc, oldFile: e.branch.start, newFile: e.file}
}

// SharedBytes is like [Editor.Bytes], without the copy. No one may change them.
func (in internals) SharedBytes() []byte {
	in.e.mu.Lock()
	defer in.e.mu.Unlock()
	return in.e.file.Bytes()
}

// RevisionOnOpening returns the revision that an editor would start with if it opened the file as it is.
func (in internals) RevisionOnOpening() int { return firstRevision(in.e.Bytes()) }

// Files returns the file as the write with result r found it, and as it left it. No one may change them.
func (internals) Files(r Result) (before, after []byte) { return r.oldFile.Bytes(), r.newFile.Bytes() }

// Following returns a function that tells where the write with result r has left the token at a position.
func (internals) Following(r Result) func(pos int) (int, bool) {
	return func(pos int) (int, bool) {
		now, alive, _ := r.trace.Follow(mapping.Range{From: pos, To: pos + 1})
		return now.From, alive
	}
}

// A landing is a branch on its way into its trunk, which it keeps locked.
type landing struct {
	*branch
	// Saved is what the trunk last saw on disk. It is nil unless that saves by itself.
	Saved []byte
}

// Land locks the trunk of a branch, which no one may use from then on. It fails with
// [ErrBusy] if the trunk has changed, and otherwise as a write to it would.
func (in internals) Land() (*landing, error) {
	l := &landing{branch: in.e.branch}
	s := l.trunk
	s.mu.Lock()
	if err := l.check(); err != nil {
		s.mu.Unlock()
		return nil, err
	}
	if s.opts.AutoSave {
		l.Saved = append([]byte{}, s.disk.saved...)
	}
	return l, nil
}

func (l *landing) check() error {
	s := l.trunk
	if s.revision != l.revision {
		return safefile.ErrChanged
	}
	if s.view != nil {
		return ErrSourceView
	}
	if s.readOnly && slices.ContainsFunc(l.changes, func(c Change) bool { return c.Origin.Agent != "" }) {
		return ErrReadOnly
	}
	for _, change := range l.changes {
		if err := s.filter(change); err != nil {
			return err
		}
	}
	return nil
}

// Install makes the branch's changes in the trunk. The caller has logged and saved them.
func (l *landing) Install() {
	s := l.trunk
	s.history.running = false
	for _, tx := range l.commits {
		s.publish(tx, s.changeOf(tx))
	}
	s.history.running = false
	if l.Saved != nil {
		s.disk.saved = s.file.Bytes()
	}
}

// Unlock lets go of the trunk. Its listeners hear of the changes when tell is called.
func (l *landing) Unlock() (tell func()) {
	l.trunk.mu.Unlock()
	return func() {
		l.trunk.mu.Lock()
		l.trunk.unlock()
	}
}
