package safefile

// Several files are changed together by way of a journal in their folder:
//
//  1. The journal is written and locked. It has each file's old and new content.
//  2. Each new content is written beside its file, and all of it is synced at once.
//  3. If no file has changed meanwhile, a mark is added to the journal. That is the commit.
//  4. Each new file takes its place, and the journal is removed.
//
// Whoever finds a journal that is not locked ends the work: see [Recover]. With no
// mark it removes the new files, and with one it repeats step 4.

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/stet-engine/stet/internal/parallel"
)

// A Change is what happens to one of the files in [ReplaceAll].
type Change struct {
	Dir, Name      string // as for [Under]
	Old, New       []byte
	Create, Remove bool  // there is no Old, or no New
	Like           *File // whose owner and permissions a created file gets, if not nil
}

// ErrUnfinished reports a [ReplaceAll] that is committed, though not all files have changed yet.
var ErrUnfinished = errors.New("the change is committed, but some files will get it only when stet next opens one")

// ReplaceAll makes all of changes or none, also after a crash. It fails with [ErrBusy]
// if a file does not hold Old, and with [fs.ErrExist] if one to create is there.
//
// ahead is called just before the commit. It returns the paths of further files that
// must be on disk by then.
//
// What another program saves between the commit and a file's turn is merged. If it
// cannot be, it stays, and the new content is kept beside it.
func ReplaceAll(ctx context.Context, changes []Change, ahead func() (unsynced []string, err error)) error {
	journals, steps, err := beginJournals(changes)
	defer func() {
		for _, j := range journals {
			j.close()
		}
	}()
	if err == nil {
		err = prepareAll(ctx, journals, steps, ahead)
	}
	if err != nil {
		for _, j := range journals {
			j.abort()
		}
		return err
	}
	for _, j := range journals[1:] {
		_ = j.commit() // the first one's mark counts for all
	}
	for _, j := range journals {
		err = cmp.Or(err, j.finish(context.WithoutCancel(ctx)))
	}
	if err != nil {
		return fmt.Errorf("%w: %v", ErrUnfinished, err)
	}
	return nil
}

// A step is a change as its journal has it.
type step struct {
	Name, Temp     string // in the journal's folder
	Old, New       []byte
	Create, Remove bool

	journal *journal
	like    *File
	seen    fs.FileInfo // the file when Temp was made; nil after a crash
}

// beginJournals writes one journal for each folder.
func beginJournals(changes []Change) (journals []*journal, steps []*step, err error) {
	byDir := map[string][]*step{}
	for _, c := range changes {
		name := filepath.FromSlash(c.Name)
		s := &step{Name: name, Temp: filepath.Join(filepath.Dir(name), ".stet-"+rand.Text()+".new"),
			Old: c.Old, New: c.New, Create: c.Create, Remove: c.Remove, like: c.Like}
		steps, byDir[c.Dir] = append(steps, s), append(byDir[c.Dir], s)
	}
	id, dirs := rand.Text(), slices.Sorted(maps.Keys(byDir))
	for _, dir := range dirs {
		j, err := beginJournal(dir, record{id, dirs, byDir[dir]})
		if err != nil {
			return journals, nil, err
		}
		journals = append(journals, j)
	}
	return journals, steps, nil
}

// prepareAll does all up to the commit.
func prepareAll(ctx context.Context, journals []*journal, steps []*step, ahead func() ([]string, error)) error {
	err := parallel.Each(ctx, len(steps), func(i int) error { return steps[i].named(steps[i].prepare()) })
	if err != nil {
		return err
	}
	unsynced, err := ahead()
	if err != nil {
		return err
	}
	for _, j := range journals {
		unsynced = append(unsynced, filepath.Join(j.root.Name(), JournalName))
	}
	for _, s := range steps {
		if !s.Remove {
			unsynced = append(unsynced, filepath.Join(s.journal.root.Name(), s.Temp))
		}
	}
	if err := SyncAll(unsynced); err != nil {
		return err
	}
	for _, s := range steps {
		if err := s.lastLook(); err != nil {
			return s.named(err)
		}
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return journals[0].commit()
}

func (s *step) named(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", filepath.ToSlash(s.Name), err)
}

// lock takes the file of s, and reads it.
func (s *step) lock() (*Held, []byte, error) {
	held, err := In(s.journal.root, s.Name).Lock()
	if err != nil {
		return nil, nil, err
	}
	now, err := held.Read(len(s.Old) + maxRescued)
	if err != nil {
		held.Unlock()
		return nil, nil, err
	}
	return held, now, nil
}

// prepare checks that s can be made, and writes its new content beside the file.
func (s *step) prepare() error {
	if s.Create {
		return s.prepareNew()
	}
	held, now, err := s.lock()
	if errors.Is(err, fs.ErrNotExist) {
		return ErrChanged
	}
	if err != nil {
		return err
	}
	defer held.Unlock()
	if !bytes.Equal(now, s.Old) {
		return ErrChanged
	}
	s.seen = held.info
	if err := held.checkWritable(); err != nil {
		return err
	}
	return s.writeTemp(held.file) // also for a removal, to show that the folder can be written
}

func (s *step) prepareNew() error {
	if err := s.journal.root.MkdirAll(filepath.Dir(s.Name), 0o777); err != nil {
		return err
	}
	if s.like == nil {
		return s.writeTemp(nil)
	}
	dir, name, err := s.like.locate()
	if err != nil {
		return ErrChanged
	}
	defer dir.Close()
	like, err := openRegular(dir, name)
	if err != nil {
		return ErrChanged
	}
	defer like.Close()
	return s.writeTemp(like)
}

// writeTemp writes the new content, with the metadata of like or else of any new file.
func (s *step) writeTemp(like *os.File) error {
	mode := fs.FileMode(0o600)
	if like == nil {
		mode = 0o666
	}
	file, err := s.journal.root.OpenFile(s.Temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(s.New)
	if err == nil && like != nil {
		err = copyMetadata(file, like)
	}
	return errors.Join(err, file.Close())
}

// lastLook fails if the file is no longer as prepare found it.
func (s *step) lastLook() error {
	now, err := s.journal.root.Lstat(s.Name)
	if s.Create {
		if err == nil {
			return fs.ErrExist
		}
		return nil
	}
	if err != nil || !os.SameFile(now, s.seen) {
		return ErrChanged
	}
	if now.Size() != s.seen.Size() || !now.ModTime().Equal(s.seen.ModTime()) {
		return ErrChanged
	}
	return nil
}

// finish makes s, which is committed.
func (s *step) finish(ctx context.Context) error {
	root := s.journal.root
	beforeSwap(ctx)
	var err error
	if s.Create {
		err = s.create()
	} else {
		err = Retry(ctx, func() error { return s.replace(ctx) })
	}
	if err == nil {
		_ = root.Remove(s.Temp)
	}
	if s.Remove {
		s.removeEmptyFolders()
	}
	return s.named(err)
}

// create gives the new file its name. Unlike a rename, a link replaces nothing.
func (s *step) create() error {
	root := s.journal.root
	if root.Link(s.Temp, s.Name) == nil {
		return nil
	}
	there, err := root.Lstat(s.Name)
	if err != nil { // this file system has no links
		return root.Rename(s.Temp, s.Name)
	}
	if isAt(root, s.Temp, there) { // the link is from before a crash
		return nil
	}
	return root.Rename(s.Temp, conflictName(s.Name))
}

func (s *step) replace(ctx context.Context) error {
	root := s.journal.root
	held, now, err := s.lock()
	if errors.Is(err, fs.ErrNotExist) {
		if In(root, s.Name).Await(ctx) {
			return ErrChanged
		}
		return nil // its owner has removed it
	}
	if err != nil {
		return err
	}
	defer held.Unlock()
	untouched := bytes.Equal(now, s.Old)
	if s.Remove {
		if !untouched {
			return nil
		}
		return root.Remove(s.Name)
	}
	if untouched && s.seen != nil {
		s.seen = nil // the prepared file is good for one try
		return held.swapIn(ctx, now, filepath.Base(s.Temp), s.New)
	}
	merged, ok := mergeLate(s.Old, s.New, now)
	if !ok {
		held.keepBeside(s.New, displaced{file: held.file})
		return nil
	}
	return held.Replace(ctx, now, merged)
}

// swapIn is like [Held.Replace] for data that is already in the file called temp.
// It leaves it to the caller to sync the folder.
func (h *Held) swapIn(ctx context.Context, old []byte, temp string, data []byte) error {
	file, err := h.dir.OpenFile(temp, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return ErrChanged
	}
	defer file.Close()
	out, err := h.commit(ctx, old, &replacement{temp, data, file})
	if out.file != nil {
		defer out.file.Close()
		h.rescue(out)
	}
	return err
}

// pending reports whether a crash came before s was made.
func (s *step) pending() bool {
	data, err := In(s.journal.root, s.Temp).Read(len(s.New) + maxAppended)
	if err != nil {
		return false
	}
	swapped := !s.Create && !s.Remove && bytes.Equal(data, s.Old)
	return !swapped && bytes.HasPrefix(data, s.New)
}

func (s *step) removeEmptyFolders() {
	dir := filepath.Dir(s.Name)
	for dir != "." && s.journal.root.Remove(dir) == nil {
		dir = filepath.Dir(dir)
	}
}

// syncOneByOne is up to how many files are synced each by itself. More are synced with
// their whole file system, which also waits for what other programs have written.
const syncOneByOne = 32

// SyncAll makes the files at paths and their names outlast a power cut. It passes over those that are gone.
func SyncAll(paths []string) error {
	folders := map[string]bool{}
	for _, path := range paths {
		folders[filepath.Dir(path)] = true
	}
	dirs := slices.Collect(maps.Keys(folders))
	if len(paths) > syncOneByOne && syncFileSystems(dirs) == nil {
		return nil
	}
	all := slices.Concat(paths, dirs)
	return parallel.Each(context.Background(), len(all), func(i int) error {
		isDir, flag := i >= len(paths), os.O_WRONLY
		if isDir {
			flag = os.O_RDONLY
		}
		file, err := os.OpenFile(all[i], flag, 0)
		if err == nil {
			err = errors.Join(file.Sync(), file.Close())
		}
		if isDir || errors.Is(err, fs.ErrNotExist) { // as in SyncDir
			return nil
		}
		return err
	})
}
