package safefile

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"

	"github.com/stet-engine/stet/limit"
)

// A Held is a file that no other stet process replaces until it is unlocked.
type Held struct {
	place File
	dir   *os.Root
	name  string
	file  *os.File
	info  fs.FileInfo
}

// Lock takes the file, or fails with [ErrBusy].
//
// The lock is an flock on the file itself, so it leaves nothing behind, and a
// script can take it too. It ends when another file takes that one's place.
func (f File) Lock() (*Held, error) {
	dir, name, err := f.locate()
	if err != nil {
		return nil, err
	}
	file, err := openRegular(dir, name)
	if err != nil {
		dir.Close()
		return nil, err
	}
	h := &Held{place: f, dir: dir, name: name, file: file}
	h.info, err = file.Stat()
	if err == nil {
		err = tryLock(file)
	}
	if err == nil && !isAt(dir, name, h.info) {
		err = ErrChanged
	}
	if err != nil {
		h.Unlock()
		return nil, err
	}
	return h, nil
}

// Unlock lets go of the file.
func (h *Held) Unlock() {
	unlock(h.file)
	h.file.Close()
	h.dir.Close()
}

// Read returns the file's content, which may be up to max bytes. It fails with
// [ErrBusy] while another program has the file open for writing.
func (h *Held) Read(max int) ([]byte, error) { return readQuiet(h.file, max) }

var tempName = regexp.MustCompile(`^\.stet-[A-Z2-7]{26}\.tmp$`)

// IsTemp reports whether name is that of a file which [Held.Replace] makes, and a crash can leave.
func IsTemp(name string) bool { return tempName.MatchString(name) }

// Replace makes data the content of the file, if that is still old and ctx is not
// done. It may be called once. With an error, the file is as others left it.
//
// A reader, or a crash, finds the old content or the new, never a part. The owner,
// permissions, extended attributes and symbolic links stay, or Replace fails.
//
// Other programs take no lock, so their writes can come at any moment:
//
//	Before the last look   Replace fails with ErrBusy. But lines that were
//	                       only appended are carried over to the new file.
//	Between that and the   The files are swapped back, and Replace fails. A lease
//	swap                   keeps a writer waiting in its open call until then.
//	Later, to the old file The writer had found it already. See [Held.rescue].
func (h *Held) Replace(ctx context.Context, old, data []byte) error {
	if err := h.checkWritable(); err != nil {
		return err
	}
	next := &replacement{name: ".stet-" + rand.Text() + ".tmp", data: data}
	defer h.dir.Remove(next.name)
	defer func() { next.file.Close() }()
	if err := next.create(h.dir, h.file); err != nil {
		return err
	}
	out, err := h.commit(ctx, old, next)
	if out.file == nil {
		return err
	}
	defer out.file.Close()
	_ = h.dir.Remove(next.name)
	if len(next.data) > len(data) {
		h.syncFile()
	}
	SyncDir(h.dir, ".")
	h.rescue(out)
	return err
}

// syncFile makes appended lines as durable as the rest of the file.
func (h *Held) syncFile() {
	file, err := openRegular(h.dir, h.name)
	if err == nil {
		_ = file.Sync()
		file.Close()
	}
}

func (h *Held) checkWritable() error {
	if h.info.Mode().Perm()&0o222 == 0 {
		return fmt.Errorf("%s is read-only: %w", h.name, fs.ErrPermission)
	}
	// Opening for writing asks the system whether this user may, which renaming
	// over the file would not.
	file, err := h.dir.OpenFile(h.name, os.O_WRONLY, 0)
	if errors.Is(err, fs.ErrNotExist) { // some editors move the old file away first
		return ErrChanged
	}
	if err != nil {
		return err
	}
	return file.Close()
}

// A replacement is the file that is to take another's place.
type replacement struct {
	name string
	data []byte
	file *os.File
}

// create writes r to disk, with the metadata of like.
func (r *replacement) create(dir *os.Root, like *os.File) (err error) {
	r.file, err = dir.OpenFile(r.name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	if _, err := r.file.Write(r.data); err != nil {
		return err
	}
	if err := copyMetadata(r.file, like); err != nil {
		return err
	}
	return r.file.Sync()
}

// maxAppended bounds what others can add to a file while it is being replaced.
const maxAppended = 1 << 20

// carryAppended adds to r the lines by which now is longer than old. It fails with
// [ErrChanged] if they differ in any other way. Starting again instead would never
// end beside a program that appends faster than a file can be synced.
func (r *replacement) carryAppended(old, now []byte) error {
	added, ok := bytes.CutPrefix(now, old)
	if ok && len(added) == 0 {
		return nil
	}
	if !ok || !endsLine(old) || !endsLine(r.data) {
		return ErrChanged
	}
	r.data = append(r.data[:len(r.data):len(r.data)], added...)
	_, err := r.file.Write(added)
	return err
}

func endsLine(data []byte) bool { return bytes.HasSuffix(data, []byte("\n")) }

// A displaced is a file that has lost its name, and what it held then.
type displaced struct {
	file *os.File
	data []byte
}

// commit takes a last look at the file, and puts next in its place. It returns
// whichever file was visible under the name and no longer is, if any.
func (h *Held) commit(ctx context.Context, old []byte, next *replacement) (displaced, error) {
	if !h.followsPath() {
		return displaced{}, ErrChanged
	}
	lease, err := takeLease(h.file)
	if err != nil {
		return displaced{}, err
	}
	defer lease.release()
	now, err := readAll(h.file, len(old)+maxAppended)
	if errors.Is(err, limit.ErrExceeded) {
		err = ErrChanged
	}
	if err == nil {
		err = next.carryAppended(old, now)
	}
	if err != nil {
		return displaced{}, err
	}
	if err := next.file.Close(); err != nil {
		return displaced{}, err
	}
	if ctx.Err() != nil {
		return displaced{}, context.Cause(ctx)
	}
	if !isAt(h.dir, h.name, h.info) || lease.broken() {
		return displaced{}, ErrChanged
	}

	beforeSwap(ctx)
	if swap(h.dir, h.name, next.name) != nil { // this system cannot, or the file has just gone
		return h.rename(next, now)
	}
	undisturbed := isAt(h.dir, next.name, h.info) && !lease.broken()
	if undisturbed || swap(h.dir, h.name, next.name) != nil {
		return h.displacedAt(next.name, now), nil
	}
	return h.displacedAt(next.name, next.data), ErrChanged
}

// followsPath reports whether the file's path still leads to the folder that it was locked in.
func (h *Held) followsPath() bool {
	dir, name, err := h.place.locate()
	if err != nil {
		return false
	}
	defer dir.Close()
	return isAt(dir, name, h.info)
}

func (h *Held) displacedAt(name string, data []byte) displaced {
	file, _ := openRegular(h.dir, name) // with none, there is nothing to look at again
	return displaced{file, data}
}

// rename is the end of commit where files cannot be swapped.
func (h *Held) rename(next *replacement, old []byte) (displaced, error) {
	if !isAt(h.dir, h.name, h.info) {
		return displaced{}, ErrChanged
	}
	if !renamesOverOpenFiles {
		h.file.Close()
		return displaced{}, h.dir.Rename(next.name, h.name)
	}
	out := h.displacedAt(h.name, old)
	err := h.dir.Rename(next.name, h.name)
	if err == nil {
		return out, nil
	}
	out.file.Close()
	if errors.Is(err, fs.ErrNotExist) { // it was taken for what a crash had left
		err = ErrChanged
	}
	return displaced{}, err
}

// A beforeSwapKey holds, in a context, a function by which a test acts at the worst moment.
type beforeSwapKey struct{}

func beforeSwap(ctx context.Context) {
	if f, ok := ctx.Value(beforeSwapKey{}).(func()); ok {
		f()
	}
}
