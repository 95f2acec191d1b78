package review

// This file keeps a [Store]'s files in a database that offers only compare-and-swap.
//
// A file is a record, its head, which holds the file's lock and its last bytes. Earlier
// bytes are in records of their own that never change, so that adding to a long log
// writes little:
//
//	a1b2.log.jsonl     {"parts":[{"name":"a1b2.log.jsonl/X7…","size":40960}],"end":"…","locked":"…"}
//	a1b2.log.jsonl/X7… the first 40,960 bytes
//
// A lock runs out, since its holder may have died. One that was only slow then finds
// the head changed, and its swap fails.

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/internal/safefile"
	"github.com/stet-engine/stet/store"
)

const (
	lockTime      = 5 * time.Second // well within safefile.Patience
	recordTimeout = 30 * time.Second
	maxEnd        = 16 << 10 // bytes in a head, past which they become a part
)

// InRecords returns a store that is kept in a database, which any number of
// processes may share. Within a process, desks must share the one store: an editor that is
// open in two would wait for its own log. A fault of the database matches
// [editor.ErrUnavailable].
func InRecords(r store.Records) *Store { return &Store{&records{db: r}} }

type records struct {
	db   store.Records
	held sync.Map // by name, the *heldFile of each lock that this process has
}

// A fileHead is the record that stands for a file.
type fileHead struct {
	Exists bool       `json:"exists"` // a head may be there only for its lock
	Parts  []filePart `json:"parts,omitempty"`
	End    []byte     `json:"end,omitempty"`
	Locked time.Time  `json:"locked,omitzero"` // until when

	tag string // of the record, or "" if there is none
}

type filePart struct {
	Name string `json:"name"`
	Size int    `json:"size"`
}

func (h *fileHead) partsSize() (size int) {
	for _, p := range h.Parts {
		size += p.Size
	}
	return size
}

// A heldFile is the head of a file that this process has locked, with what has been
// appended but is not stored yet.
type heldFile struct {
	sync.Mutex
	fileHead
}

func (r *records) get(name string) (store.Record, error) {
	ctx, cancel := context.WithTimeout(context.Background(), recordTimeout)
	defer cancel()
	record, err := r.db.Record(ctx, name)
	if errors.Is(err, store.ErrNotFound) {
		return store.Record{}, nil
	}
	return record, unavailable(err)
}

func (r *records) swap(name, old string, record store.Record) error {
	ctx, cancel := context.WithTimeout(context.Background(), recordTimeout)
	defer cancel()
	return unavailable(r.db.SwapRecord(ctx, name, old, record))
}

func unavailable(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", editor.ErrUnavailable, err)
}

func (r *records) head(name string) (fileHead, error) {
	record, err := r.get(name)
	h := fileHead{tag: record.Tag}
	if record.Tag != "" && json.Unmarshal(record.Data, &h) != nil {
		err = fmt.Errorf("the record %s is %w", name, ErrDamaged)
	}
	return h, err
}

// setHead stores h, unless someone else has changed the head since h was read.
func (r *records) setHead(name string, h *fileHead) error {
	var record store.Record // which removes the head
	if !h.Locked.IsZero() {
		h.Locked = time.Now().Add(lockTime)
	}
	if h.Exists || !h.Locked.IsZero() {
		record = store.Record{Tag: rand.Text(), Data: jsonLine(h)}
	}
	if record.Tag == "" && h.tag == "" {
		return nil
	}
	err := r.swap(name, h.tag, record)
	if err == nil {
		h.tag = record.Tag
	}
	return err
}

// withHead calls f with the head of a file. Under a lock, what f leaves there stays for the next call.
func (r *records) withHead(name string, f func(h *fileHead, locked bool) error) error {
	found, locked := r.held.Load(name)
	if !locked {
		h, err := r.head(name)
		if err != nil {
			return err
		}
		return f(&h, false)
	}
	file := found.(*heldFile)
	file.Lock()
	defer file.Unlock()
	h := file.fileHead
	err := f(&h, true)
	if err == nil {
		file.fileHead = h
	}
	return err
}

// partTag is the tag of every part, since none is written twice.
const partTag = "part"

// addPart stores data as the next part of h.
func (r *records) addPart(name string, h *fileHead, data []byte) error {
	part := filePart{name + "/" + rand.Text(), len(data)}
	h.Parts = append(slices.Clip(h.Parts), part)
	return r.swap(part.Name, "", store.Record{Tag: partTag, Data: data})
}

// replace makes data the whole file of h, or removes the file.
func (r *records) replace(name string, h *fileHead, data []byte, exists bool) error {
	old := h.Parts
	h.Exists, h.Parts, h.End = exists, nil, data
	if len(data) > maxEnd {
		h.End = nil
		if err := r.addPart(name, h, data); err != nil {
			return err
		}
	}
	if err := r.setHead(name, h); err != nil {
		return err
	}
	for _, part := range old {
		_ = r.swap(part.Name, partTag, store.Record{}) // one that stays only takes room
	}
	return nil
}

func (r *records) write(name string, data []byte) error {
	return r.withHead(name, func(h *fileHead, _ bool) error { return r.replace(name, h, data, true) })
}

func (r *records) remove(name string) error {
	return r.withHead(name, func(h *fileHead, _ bool) error { return r.replace(name, h, nil, false) })
}

func (r *records) read(name string) ([]byte, error) { return r.readAt(name, 0, maxLog) }

func (r *records) readAt(name string, offset, n int) (data []byte, err error) {
	err = safefile.Retry(context.Background(), func() error {
		h, err := r.head(name)
		if err == nil {
			data, err = r.readParts(h, offset, offset+n)
		}
		return err
	})
	return data, err
}

// readParts returns as much as the file of h has between two offsets.
func (r *records) readParts(h fileHead, from, to int) ([]byte, error) {
	if !h.Exists {
		return nil, fs.ErrNotExist
	}
	data, at := []byte{}, 0
	take := func(part []byte) {
		start := min(max(from-at, 0), len(part))
		data = append(data, part[start:min(max(to-at, start), len(part))]...)
	}
	for _, part := range h.Parts {
		if at < to && at+part.Size > from {
			record, err := r.get(part.Name)
			if err != nil {
				return nil, err
			}
			if record.Tag == "" { // the file has just been replaced
				return nil, safefile.ErrChanged
			}
			take(record.Data)
		}
		at += part.Size
	}
	take(h.End)
	return data, nil
}

func (r *records) writeAt(name string, offset int, data []byte) error {
	return r.withHead(name, func(h *fileHead, locked bool) error {
		kept := offset - h.partsSize()
		if !h.Exists || kept > len(h.End) {
			return fmt.Errorf("%s is shorter than expected: %w", name, fs.ErrNotExist)
		}
		if kept < 0 { // it cuts into the parts, as when the write that began a log is not made
			start, err := r.readParts(*h, 0, offset)
			if err != nil {
				return err
			}
			return r.replace(name, h, slices.Concat(start, data), true)
		}
		h.End = h.End[:kept]
		if kept > maxEnd {
			if err := r.addPart(name, h, h.End); err != nil {
				return err
			}
			h.End = nil
		}
		h.End = slices.Concat(h.End, data)
		if locked {
			return nil // sync stores it, or else unlocking does
		}
		return r.setHead(name, h)
	})
}

func (r *records) sync(name string) error {
	return r.withHead(name, func(h *fileHead, _ bool) error { return r.setHead(name, h) })
}

func (r *records) tryLock(name string) (unlock func(), err error) {
	file := new(heldFile)
	file.Lock()
	defer file.Unlock()
	if _, busy := r.held.LoadOrStore(name, file); busy {
		return nil, safefile.ErrBusy
	}
	file.fileHead, err = r.head(name)
	if err == nil && time.Now().Before(file.Locked) {
		err = safefile.ErrBusy
	}
	if err == nil {
		file.Locked = time.Now()
		err = r.setHead(name, &file.fileHead)
	}
	if errors.Is(err, store.ErrBehind) {
		err = safefile.ErrBusy
	}
	if err != nil {
		r.held.Delete(name)
		return nil, err
	}
	return func() {
		file.Lock()
		defer file.Unlock()
		defer r.held.Delete(name)
		file.Locked = time.Time{}
		_ = r.setHead(name, &file.fileHead) // or else the lock runs out
	}, nil
}

func (r *records) names() ([]string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), recordTimeout)
	defer cancel()
	names, err := r.db.RecordNames(ctx)
	return slices.DeleteFunc(names, func(name string) bool { return strings.Contains(name, "/") }), unavailable(err)
}

func (r *records) path(name string) string { return "the record " + name }

func (r *records) seal(digest []byte, _ bool) []byte { return digest } // only the host writes there
