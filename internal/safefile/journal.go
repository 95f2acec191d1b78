package safefile

import (
	"bytes"
	"cmp"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/stet-engine/stet/internal/parallel"
)

// JournalName is the name of the file that a folder has while [ReplaceAll] runs there.
const JournalName = ".stet-transaction"

const maxJournal = 1<<31 - 2

// A journal is a record in gob, followed once it is committed by a mark.
type journal struct {
	record
	root      *os.Root
	file      *os.File // locked
	size      int64    // of the record
	committed bool
}

type record struct {
	ID    string
	Dirs  []string // of all the journals of the transaction; the first is committed first
	Steps []*step
}

// A heading starts a record on disk. Each step follows as a value of its own, so
// that gob need not hold the content of all files at once.
type heading struct {
	ID    string
	Dirs  []string
	Steps int
}

func (r record) encode(w io.Writer) error {
	encoder := gob.NewEncoder(w)
	err := encoder.Encode(heading{r.ID, r.Dirs, len(r.Steps)})
	for i := 0; err == nil && i < len(r.Steps); i++ {
		err = encoder.Encode(r.Steps[i])
	}
	return err
}

func decodeRecord(from io.Reader) (record, error) {
	decoder := gob.NewDecoder(from)
	var h heading
	if err := decoder.Decode(&h); err != nil {
		return record{}, err
	}
	r := record{ID: h.ID, Dirs: h.Dirs}
	for range h.Steps {
		s := new(step)
		if err := decoder.Decode(s); err != nil {
			return record{}, err
		}
		r.Steps = append(r.Steps, s)
	}
	return r, nil
}

func (r record) mark() []byte { return []byte("\ncommitted " + r.ID + "\n") }

// beginJournal fails with [ErrBusy] if dir has a journal. It ends one that a crash has left.
func beginJournal(dir string, r record) (*journal, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	file, err := root.OpenFile(JournalName, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		root.Close()
		if errors.Is(err, fs.ErrExist) {
			err = cmp.Or(recoverIn(dir), ErrLocked)
		}
		return nil, err
	}
	j := &journal{record: r, root: root, file: file}
	if err := j.lock(); err != nil { // it was taken for what a crash had left
		j.close()
		return nil, err
	}
	for _, s := range r.Steps {
		s.journal = j
	}
	err = r.encode(file)
	if err == nil {
		j.size, err = file.Seek(0, 1)
	}
	if err != nil {
		j.abort()
		j.close()
		return nil, err
	}
	return j, nil
}

func (j *journal) lock() error {
	info, err := j.file.Stat()
	if err == nil {
		err = tryLock(j.file)
	}
	if err == nil && !isAt(j.root, JournalName, info) {
		err = ErrLocked
	}
	return err
}

func (j *journal) close() {
	j.file.Close()
	j.root.Close()
}

func (j *journal) commit() error {
	if _, err := j.file.WriteAt(j.mark(), j.size); err != nil {
		return err
	}
	return j.file.Sync()
}

// abort removes all that was prepared.
func (j *journal) abort() {
	_ = j.file.Truncate(j.size) // a commit that failed may have left its mark
	for _, s := range j.Steps {
		_ = j.root.Remove(s.Temp)
		if s.Create {
			s.removeEmptyFolders()
		}
	}
	_ = j.root.Remove(JournalName)
}

// finish makes the steps, and removes the journal if all were made.
func (j *journal) finish(ctx context.Context) error {
	errs := make([]error, len(j.Steps))
	paths := make([]string, len(j.Steps))
	_ = parallel.Each(ctx, len(j.Steps), func(i int) error { // one that fails must not stop the others
		errs[i], paths[i] = j.Steps[i].finish(ctx), filepath.Join(j.root.Name(), j.Steps[i].Temp)
		return nil
	})
	if err := cmp.Or(cmp.Or(errs...), SyncAll(paths)); err != nil {
		return err
	}
	return j.root.Remove(JournalName)
}

// Recover ends any [ReplaceAll] that a crash has interrupted in the absolute folder dir or above it.
func Recover(dir string) error {
	for {
		if _, err := os.Lstat(filepath.Join(dir, JournalName)); err == nil {
			err := recoverIn(dir)
			if err != nil && !errors.Is(err, ErrBusy) {
				return fmt.Errorf("an interrupted change to several files, in %s, cannot be completed: %w", JournalName, err)
			}
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return nil
		}
		dir = parent
	}
}

func recoverIn(dir string) error {
	j, err := openJournal(dir)
	if j == nil {
		return err
	}
	defer j.close()
	if err := j.agree(); err != nil {
		return err
	}
	if !j.committed {
		j.abort()
		return nil
	}
	j.Steps = slices.DeleteFunc(j.Steps, func(s *step) bool {
		made := !s.pending()
		if made {
			_ = j.root.Remove(s.Temp)
		}
		return made
	})
	log.Printf("stet: completing an interrupted change to several files in %q", dir)
	return j.finish(context.Background())
}

// agree gives the journals of one transaction the same verdict, before any of them is removed.
func (j *journal) agree() error {
	all := []*journal{j}
	for _, dir := range j.Dirs {
		if info, err := j.file.Stat(); err == nil && sameAsPath(info, filepath.Join(dir, JournalName)) {
			continue
		}
		other, err := openJournal(dir)
		if errors.Is(err, ErrBusy) && !j.committed {
			return err
		}
		if other == nil {
			continue
		}
		defer other.close()
		if other.ID == j.ID {
			all, j.committed = append(all, other), j.committed || other.committed
		}
	}
	for i := 0; j.committed && i < len(all); i++ {
		if err := all[i].commit(); err != nil {
			return err
		}
	}
	return nil
}

func sameAsPath(info fs.FileInfo, path string) bool {
	other, err := os.Lstat(path)
	return err == nil && os.SameFile(info, other)
}

// openJournal locks and reads the journal in dir. It returns nil if this user has none there.
func openJournal(dir string) (*journal, error) {
	info, err := os.Lstat(filepath.Join(dir, JournalName))
	if err != nil || !info.Mode().IsRegular() || !ownedByUser(info) {
		return nil, nil
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	file, err := root.OpenFile(JournalName, os.O_RDWR, 0)
	if err != nil {
		root.Close()
		if errors.Is(err, fs.ErrNotExist) {
			return nil, nil
		}
		return nil, err
	}
	j := &journal{root: root, file: file}
	if err := j.read(); err != nil {
		j.close()
		return nil, err
	}
	return j, nil
}

func (j *journal) read() error {
	if err := j.lock(); err != nil {
		return err
	}
	data, err := readAll(j.file, maxJournal)
	if err != nil {
		return err
	}
	rest := bytes.NewReader(data)
	j.record, err = decodeRecord(rest)
	if err != nil { // it was cut short, before anything else was written
		return nil
	}
	j.size, j.committed = int64(len(data)-rest.Len()), bytes.HasSuffix(data, j.mark())
	for _, s := range j.Steps {
		if s.journal = j; !s.plausible() {
			return errors.New("it names a file that stet would not change")
		}
	}
	return nil
}

var preparedName = regexp.MustCompile(`^\.stet-[A-Z2-7]{26}\.new$`)

// plausible reports whether s leads to nothing hidden, such as git's hooks, by name or
// by a link. A journal can come with a cloned repository.
func (s *step) plausible() bool {
	if filepath.Dir(s.Temp) != filepath.Dir(s.Name) || !preparedName.MatchString(filepath.Base(s.Temp)) {
		return false
	}
	for name := s.Name; name != "."; name = filepath.Dir(name) {
		if !filepath.IsLocal(name) || strings.HasPrefix(filepath.Base(name), ".") {
			return false
		}
		if _, err := s.journal.root.Readlink(name); err == nil {
			return false
		}
	}
	return true
}
