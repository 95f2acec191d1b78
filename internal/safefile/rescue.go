package safefile

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stet-engine/stet/internal/diff"
)

// maxRescued bounds what rescue reads, beyond the size that the file had.
const maxRescued = 64 << 20

var errUnmergeable = errors.New("the same words were changed")

// rescue looks again at a file that has lost its name. A program that opened it
// just before then is writing to a file that no one will read, and believes that
// it has saved. So rescue waits for it, and merges what it wrote into the file that
// has the name. If that fails, it keeps the content beside that file.
//
// It cannot be canceled, since the bytes are no longer anywhere else.
func (h *Held) rescue(out displaced) {
	limit := len(out.data) + maxRescued
	var late []byte
	_ = Retry(context.Background(), func() (err error) { // after a long wait, take what is there
		late, err = readQuiet(out.file, limit)
		return err
	})
	if late == nil || bytes.Equal(late, out.data) {
		return
	}
	unlock(h.file) // after a swap back, it has the name again
	err := Retry(context.Background(), func() error {
		held, err := h.place.Lock()
		if err != nil {
			return err
		}
		defer held.Unlock()
		now, err := held.Read(limit)
		if err != nil {
			return err
		}
		merged, ok := mergeLate(out.data, now, late)
		if !ok {
			return errUnmergeable
		}
		return held.Replace(context.Background(), now, merged)
	})
	if err != nil {
		h.keepBeside(late, out)
	}
}

// mergeLate returns now with the changes that led from base to late.
func mergeLate(base, now, late []byte) ([]byte, bool) {
	if merged, ok := diff.Merge(base, now, late); ok {
		return merged, true
	}
	added, appended := bytes.CutPrefix(late, base)
	return slices.Concat(now, added), appended
}

// keepBeside writes data to a new file whose name tells what it is, such as
// "guide.conflict-7KQ2ZD.md". There is nowhere left to report a failure to.
func (h *Held) keepBeside(data []byte, like displaced) {
	kept := replacement{name: conflictName(h.name), data: data}
	_ = kept.create(h.dir, like.file)
	kept.file.Close()
	SyncDir(h.dir, ".")
}

func conflictName(name string) string {
	ext := filepath.Ext(name)
	return strings.TrimSuffix(name, ext) + ".conflict-" + rand.Text()[:6] + ext
}
