package main

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/editor/review"
)

// A reviewed is a file with what its .stet folder has about it.
type reviewed struct {
	*review.Document
	name string // for messages
}

// realPath returns the absolute path of name, with links resolved as a server does.
func realPath(name string) (string, error) {
	path, err := filepath.Abs(name)
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	return path, inFile(name, err)
}

// desk returns a desk over store that tells of trouble on standard error.
func (c *console) desk(store *review.Store, opts review.Options) *review.Desk {
	opts.Report = func(err error) { c.notef("%v", err) }
	return review.New(store, opts)
}

// openReviewed opens a file whose every change is saved.
func (c *console) openReviewed(name string, opts editor.Options) (reviewed, error) {
	opts.AutoSave = true
	e, err := openEditor(name, opts)
	if err != nil {
		return reviewed{}, err
	}
	path, err := realPath(name)
	if err != nil {
		return reviewed{}, err
	}
	store, id, _ := review.Nearest(path, "")
	return reviewed{c.desk(store, review.Options{}).Open(id, e), name}, nil
}

// logRuns logs agents' writes to e, if there is a .stet folder above its file.
func (c *console) logRuns(name string, e *editor.Editor) {
	if path, err := realPath(name); err == nil {
		if store, id, exists := review.Nearest(path, ""); exists {
			c.desk(store, review.Options{}).Open(id, e)
		}
	}
}

// reviewedBelow returns the files below dir that some .stet folder, in it or above
// it, has anything about. The error tells of stored files that it passed over.
func reviewedBelow(dir string) ([]string, error) {
	top, err := realPath(dir)
	if err != nil {
		return nil, err
	}
	var holders []string
	for below, above := top, filepath.Dir(top); below != above; below, above = above, filepath.Dir(above) {
		holders = append(holders, above)
	}
	_ = filepath.WalkDir(top, func(path string, d fs.DirEntry, err error) error { // which passes over what it cannot read
		if err != nil || !d.IsDir() {
			return nil
		}
		if path != top && strings.HasPrefix(d.Name(), ".") {
			return fs.SkipDir
		}
		holders = append(holders, path)
		return nil
	})
	var names []string
	var errs []error
	for _, holder := range holders {
		if _, err := os.Lstat(filepath.Join(holder, review.FolderName)); err != nil {
			continue
		}
		ids, err := review.Folder(holder).Documents()
		errs = append(errs, err)
		for _, id := range ids {
			// An id is only a claim: neither ".." nor a link may lead out of dir.
			path := filepath.Join(holder, filepath.FromSlash(id))
			name, err := filepath.Rel(top, path)
			if real, _ := filepath.EvalSymlinks(path); err == nil && filepath.IsLocal(name) && real == path {
				names = append(names, filepath.Join(dir, name))
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names), errors.Join(errs...)
}

// label returns a stored name or quotation, fit for a part of a line.
func label(s string) string { return oneLine(review.Printable(s)) }

// printIndented writes stored text so that none of it can pass for a line of ours.
func (c *console) printIndented(indent, text string) {
	c.printf("%s%s\n", indent, strings.ReplaceAll(review.Printable(text), "\n", "\n"+indent))
}

// printWords writes a word-level diff.
func (c *console) printWords(d review.Diff) { c.out.writeRaw([]byte(d.Words(c.color))) }

// explain returns err as an error about a file. It first lists any conflicts.
func (c *console) explain(name string, err error) error {
	if conflict, ok := errors.AsType[*review.ConflictError](err); ok {
		for _, reason := range conflict.Reasons {
			c.notef("%s: conflict: %s", name, reason)
		}
		c.notef("%s: nothing was changed", name)
		return errReported
	}
	if err == nil {
		return nil
	}
	return &fileError{name, err}
}

// A fileError is like an error from [inFile], but keeps the names of stored files.
type fileError struct {
	name string
	error
}

func (e *fileError) Error() string {
	return e.name + ": " + strings.TrimPrefix(e.error.Error(), editor.ErrArgument.Error()+": ")
}

func (e *fileError) Unwrap() error { return e.error }
