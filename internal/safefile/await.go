package safefile

import (
	"context"
	"os"
	"path/filepath"
	"time"
)

// awayTime is how long an editor may take between renaming a file away and writing the new one.
const awayTime = 500 * time.Millisecond

// Await waits for a missing file that may be in the middle of a save, and reports
// whether it is there. Such a save changes the file's folder, so in one that has not
// just changed there is no wait.
func (f File) Await(ctx context.Context) bool {
	path := f.path()
	var deadline time.Time
	if dir, err := os.Stat(filepath.Dir(path)); err == nil && time.Since(dir.ModTime()).Abs() < awayTime {
		deadline = dir.ModTime().Add(awayTime)
	}
	for {
		if _, err := os.Lstat(path); err == nil {
			return true
		}
		if ctx.Err() != nil || time.Now().After(deadline) {
			return false
		}
		time.Sleep(2 * time.Millisecond)
	}
}
