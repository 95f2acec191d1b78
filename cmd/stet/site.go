package main

// This file has what the commands share that work on a folder.

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/stet-engine/stet/doc/markdown"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/editor/review"
	"github.com/stet-engine/stet/internal/parallel"
	"github.com/stet-engine/stet/tools/folder"
)

// A site is a folder whose every change is saved and logged.
type site struct {
	*folder.Folder
	dir  string // as the user would write it
	desk *review.Desk
}

// openSite opens dir. named are paths in it that count even if git ignores them.
func (c *console) openSite(dir string, opts editor.Options, named ...string) (site, error) {
	opts.AutoSave = true
	files, err := folder.Open(append([]string{dir}, named...), folder.Options{Editor: opts})
	if err != nil {
		return site{}, inFile(dir, err)
	}
	return site{files, dir, c.desk(review.Memory(), review.Options{Locate: func(id string) (*review.Store, string) {
		top, name, ok := files.Locate(id)
		if !ok {
			return nil, ""
		}
		store, id, exists := review.Nearest(filepath.Join(top, filepath.FromSlash(name)), "")
		if !exists {
			return review.Folder(top), name
		}
		return store, id
	}})}, nil
}

// name returns the path of the file called id.
func (s site) name(id string) string { return filepath.Join(s.dir, filepath.FromSlash(id)) }

// id returns the id of the file or folder at a path, which need not exist.
func (s site) id(name string) string {
	dir, _ := filepath.Abs(s.dir) // if these fail, so does opening the id
	path, _ := filepath.Abs(name)
	id, _ := filepath.Rel(dir, path)
	return filepath.ToSlash(id)
}

// isBelow reports whether id is top, or in it.
func isBelow(id, top string) bool { return top == "." || strings.HasPrefix(id+"/", top+"/") }

func isFolder(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}

// siteRoot returns the folder whose files may link to those at a path: the top of its git
// repository, or else the highest folder of its site or with a .stet, or else the working
// folder if that holds it, or else its own.
func siteRoot(name string) string {
	own := name
	for !isFolder(own) && own != filepath.Dir(own) {
		own = filepath.Dir(own)
	}
	home, _ := os.UserHomeDir()
	work, _ := os.Getwd()
	var repository, site, working string
	for dir := own; repository == ""; dir = filepath.Join(dir, "..") {
		abs, err := filepath.Abs(dir)
		if err != nil || abs == filepath.Dir(abs) || abs == home {
			break
		}
		if abs == work {
			dir, working = ".", "."
		}
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			repository = dir
		}
		if isFolder(filepath.Join(dir, review.FolderName)) || markdown.DetectDialect(filepath.Join(dir, "index.md")) != nil {
			site = dir
		}
		if strings.HasPrefix(filepath.Base(abs), ".") { // which no folder above it offers
			break
		}
	}
	return cmp.Or(repository, site, working, own)
}

// withProgress returns a context in which long work shows how far it is, if standard error
// is a terminal. Call erase before printing.
func (c *console) withProgress(ctx context.Context) (_ context.Context, erase func()) {
	if !isTerminal(c.err.raw) {
		return ctx, func() {}
	}
	const eraseLine = "\r\x1b[K"
	shown := false
	ctx = parallel.WithProgress(ctx, func(done, total int) {
		shown = true
		c.err.writeRaw(fmt.Appendf(nil, eraseLine+"stet: step %d of %d", done, total))
	})
	return ctx, func() {
		if shown {
			c.err.writeRaw([]byte(eraseLine))
		}
		shown = false
	}
}

// whileWriting is like withProgress, for a change to several files. Until done is called,
// a signal cancels the change, so that it ends with all files old or all new. A second
// signal ends the process, as a crash would.
func (c *console) whileWriting(ctx context.Context) (_ context.Context, done func()) {
	ctx, stop := untilSignal(ctx)
	context.AfterFunc(ctx, stop)
	ctx, erase := c.withProgress(ctx)
	return ctx, func() {
		stop()
		erase()
	}
}

// printChanges writes the diff of each file, and says which are made, moved or removed.
func (c *console) printChanges(s site, changes []folder.Change) error {
	for _, change := range changes {
		name := s.name(cmp.Or(change.NewID, change.OldID))
		switch {
		case change.OldID == "":
			c.notef("%s: new", name)
		case change.NewID == "":
			c.notef("%s: removed", name)
		case change.OldID != change.NewID:
			c.notef("%s: moved from %s", name, s.name(change.OldID))
		}
		if err := c.printDiff(name, change.Before, change.After); err != nil {
			return err
		}
	}
	return nil
}
