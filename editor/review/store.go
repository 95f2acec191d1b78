package review

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/stet-engine/stet/internal/safefile"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/store"
)

// storedFormat is the version in which a document's files are written. Every earlier
// one is read too, and a record's header says which it was.
const storedFormat = 2

// userFormat is the version of the files that are about no document: grants and the key.
const userFormat = 1

// maxFile bounds a stored file.
const maxFile = 64 << 20

// A Store is where a [Desk] or [Grants] keep their files. See [Memory] and [Folder].
type Store struct {
	files backend
}

// A backend holds files by name. A write is atomic, so a reader needs no lock.
type backend interface {
	read(name string) ([]byte, error) // fs.ErrNotExist if there is none
	write(name string, data []byte) error
	// readAt, writeAt and sync are for a log. readAt returns up to n bytes. writeAt
	// makes the file end with data, and is not atomic, nor durable before sync.
	readAt(name string, offset, n int) ([]byte, error)
	writeAt(name string, offset int, data []byte) error
	sync(name string) error
	remove(name string) error
	names() ([]string, error)
	tryLock(name string) (unlock func(), err error) // safefile.ErrBusy if someone has it
	path(name string) string                        // for messages
	// seal returns a mark for digest that whoever else can bring files here cannot
	// make, or nil if it has no key. It makes a key only if told to.
	seal(digest []byte, makeKey bool) []byte
}

// A header starts every stored file.
type header struct {
	Format   int    `json:"format"`
	Document string `json:"document,omitempty"`
}

func (h *header) head() *header { return h }

// A record is the content of a stored file.
type record interface {
	head() *header
	// valid reports whether what was read has the shape that this package writes.
	valid() bool
}

// fileName returns the name of a file about a document.
func fileName(id, kind string) string {
	if id == "" {
		return kind + ".json"
	}
	return store.RecordPrefix(id) + kind + ".json"
}

// load reads into r, which stays empty if there is no such file.
func (s *Store) load(id, kind string, r record) error {
	name := fileName(id, kind)
	data, h, err := s.read(name)
	if err != nil || data == nil {
		return err
	}
	if err := json.Unmarshal(data, r); err != nil {
		return s.damaged(name, err)
	}
	if h.Document != id || !r.valid() {
		return s.damaged(name, "its content is not as the format requires")
	}
	return nil
}

// read returns a file of a known format, or nil if there is none.
func (s *Store) read(name string) (data []byte, h header, err error) {
	switch data, err = s.files.read(name); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, h, nil
	case err != nil:
		return nil, h, err
	}
	h, err = s.parseHeader(name, data)
	if err != nil {
		return nil, h, err
	}
	return data, h, nil
}

func (s *Store) parseHeader(name string, data []byte) (h header, err error) {
	switch err := json.Unmarshal(data, &h); {
	case h.Format > storedFormat:
		return h, fmt.Errorf("%s was %w (format %d); it is left as it is", s.files.path(name), ErrNewer, h.Format)
	case err != nil:
		return h, s.damaged(name, err)
	case h.Format < 1:
		return h, s.damaged(name, "it has no format version")
	}
	return h, nil
}

func (s *Store) damaged(name string, why any) error {
	return fmt.Errorf("%s is %w (%v); it is left as it is, so repair or remove it", s.files.path(name), ErrDamaged, why)
}

// save writes r, and returns its size.
func (s *Store) save(id, kind string, r record) (int, error) {
	*r.head() = header{storedFormat, id}
	if id == "" {
		r.head().Format = userFormat
	}
	data, err := json.Marshal(r)
	if err == nil {
		err = limit.Check("review file size", len(data)+1, maxFile)
	}
	if err != nil {
		return 0, err
	}
	return len(data) + 1, s.files.write(fileName(id, kind), append(data, '\n'))
}

// errUnchanged ends an update that has nothing to save.
var errUnchanged = errors.New("unchanged")

// lock waits, within bounds, for the lock on a file.
func (s *Store) lock(name string) (unlock func(), err error) {
	err = safefile.Retry(context.Background(), func() error {
		unlock, err = s.files.tryLock(name)
		return err
	})
	return unlock, err
}

// An updater is update or tryUpdate.
type updater func(id, kind string, r record, change func() error) error

// update loads r, calls change and saves r, while no one else can.
func (s *Store) update(id, kind string, r record, change func() error) error {
	return s.updateWith(s.lock, id, kind, r, change)
}

// tryUpdate is like update, but does not wait. It is for code that runs within an
// editor's write, which does the waiting.
func (s *Store) tryUpdate(id, kind string, r record, change func() error) error {
	return s.updateWith(s.files.tryLock, id, kind, r, change)
}

func (s *Store) updateWith(lock func(string) (func(), error), id, kind string, r record, change func() error) error {
	unlock, err := lock(fileName(id, kind))
	if err != nil {
		return err
	}
	defer unlock()
	if err = s.load(id, kind, r); err == nil {
		err = change()
	}
	if err == nil {
		_, err = s.save(id, kind, r)
	}
	if err == errUnchanged {
		return nil
	}
	return err
}

// documentFiles returns the names of the files that a document has at most one of.
func documentFiles(id string) []string {
	return []string{fileName(id, threadsKind), fileName(id, proposalsKind), fileName(id, runsKind), logName(id)}
}

// Documents returns, sorted, the ids of the documents that have had threads,
// proposals or runs. The error tells of files that it had to pass over. Whoever
// made the store chose the ids, so they need checking before use as paths.
func (s *Store) Documents() ([]string, error) {
	names, err := s.files.names()
	ids, errs := map[string]bool{}, []error{err}
	for _, name := range names {
		_, kind, _ := strings.Cut(name, ".")
		if !slices.Contains(documentFiles(""), kind) {
			continue
		}
		switch h, err := s.headerOf(name); {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			errs = append(errs, err)
		case !slices.Contains(documentFiles(h.Document), name):
			errs = append(errs, s.damaged(name, "its name is not that of its document"))
		default:
			ids[h.Document] = true
		}
	}
	return slices.Sorted(maps.Keys(ids)), errors.Join(errs...)
}

// maxLogHeader bounds the first line of a log, which has a path in it.
const maxLogHeader = 64 << 10

func (s *Store) headerOf(name string) (header, error) {
	var data []byte
	var err error
	if strings.HasSuffix(name, logSuffix) {
		data, err = s.files.readAt(name, 0, maxLogHeader)
		data, _, _ = bytes.Cut(data, []byte("\n"))
	} else {
		data, err = s.files.read(name)
	}
	if err != nil {
		return header{}, err
	}
	return s.parseHeader(name, data)
}
