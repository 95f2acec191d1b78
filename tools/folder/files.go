package folder

// This file has what work on many files needs of a folder.

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"unicode"

	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/internal/joint"
	"github.com/stet-engine/stet/internal/ops"
	"github.com/stet-engine/stet/internal/safefile"
	"github.com/stet-engine/stet/internal/sibling"
)

type door = sibling.Door[joint.Files]

// files is a folder as [joint.Files].
type files struct {
	f *Folder
}

// A pass is one call's work on many files. It leaves no file open that was not, so it
// pushes none out, and it takes its own listing's word for what git ignores.
type pass struct {
	listed atomic.Pointer[map[string]bool]
}

type passKey struct{}

func passOf(ctx context.Context) *pass {
	p, _ := ctx.Value(passKey{}).(*pass)
	return p
}

// listing returns the ids that p, which may be nil, has listed.
func (p *pass) listing() map[string]bool {
	if p == nil || p.listed.Load() == nil {
		return nil
	}
	return *p.listed.Load()
}

func (files) Passing(ctx context.Context) context.Context {
	if passOf(ctx) != nil {
		return ctx
	}
	return context.WithValue(ctx, passKey{}, new(pass))
}

// opened returns the place and the editor of the file called id, if it is open.
func (f *Folder) opened(id string) (place, *editor.Editor) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if en := f.entries[id]; en != nil {
		return en.place, en.editor
	}
	return place{}, nil
}

// unsaved returns the content of the file called id, if its editor has edits that the disk lacks.
func (f *Folder) unsaved(id string) ([]byte, bool) {
	_, e := f.opened(id)
	if e == nil || !e.Unsaved() {
		return nil, false
	}
	_ = e.Reload() // or else what it has
	return e.Bytes(), true
}

func (p place) file() safefile.File { return safefile.Under(p.mount.dir, p.name) }

func (f *Folder) maxFileBytes() int { return f.opts.Editor.Limits.OrDefault().DocumentBytes }

func (fl files) Read(id string) ([]byte, error) {
	if data, ok := fl.f.unsaved(id); ok {
		return data, nil
	}
	p, ok := fl.f.parse(id)
	if !ok {
		return nil, fs.ErrNotExist
	}
	return p.file().Skim(fl.f.maxFileBytes(), new([]byte))
}

func (fl files) Passes(id string, test func([]byte) bool) bool {
	if data, ok := fl.f.unsaved(id); ok {
		return test(data)
	}
	p, ok := fl.f.parse(id)
	return !ok || fl.f.passesOnDisk(p, test)
}

// passesOnDisk reports whether test is true of the file at p, or that cannot be read.
func (f *Folder) passesOnDisk(p place, test func([]byte) bool) bool {
	buf, _ := f.buffers.Get().(*[]byte)
	if buf == nil {
		buf = new([]byte)
	}
	defer f.buffers.Put(buf)
	data, err := p.file().Skim(f.maxFileBytes(), buf)
	return err != nil || test(data)
}

func (fl files) Place(id string) (dir, name string, err error) {
	p, e := fl.f.opened(id)
	if e == nil {
		p, err = fl.f.vacancy(id)
	}
	if err != nil {
		return "", "", err
	}
	return p.mount.realDir(), p.name, nil
}

// vacancy returns the place of a file called id, if one there would be offered under that id.
func (f *Folder) vacancy(id string) (place, error) {
	if editor.FileFormat(id) == "" {
		return place{}, ops.Errorf(editor.ErrArgument, "%q is not the name of a document, which ends in .md, .html or the like", id)
	}
	p, ok := f.parse(id)
	if !ok || strings.ContainsFunc(id, unicode.IsControl) || strings.Contains(id, `\`) || f.ignoredIn(p.mount)(p.name, false) {
		return place{}, ops.Errorf(editor.ErrRefused, "%q is outside the served folders, hidden, or ignored by git", id)
	}
	for dir := path.Dir(p.name); dir != "."; dir = path.Dir(dir) {
		if info, err := os.Lstat(place{p.mount, dir}.path()); err == nil && !info.IsDir() {
			return place{}, ops.Errorf(editor.ErrRefused, "%q leads through a symbolic link or a file", id)
		}
	}
	return p, nil
}

func (fl files) Exists(id string) (exists, known bool) {
	for _, m := range slices.Backward(fl.f.mounts) {
		name, under := strings.CutPrefix(id, strings.TrimPrefix(m.name+"/", "/"))
		if id == m.name && id != "" {
			name, under = path.Join(".", m.only), true
		} else if m.only != "" || !visible(name) && name != "." {
			continue
		}
		if !under {
			continue
		}
		root, err := os.OpenRoot(m.dir)
		if err != nil {
			return false, false
		}
		defer root.Close()
		_, err = root.Lstat(filepath.FromSlash(name))
		return err == nil, err == nil || errors.Is(err, fs.ErrNotExist)
	}
	return false, false
}

func (fl files) Path() string {
	if m := fl.f.mounts; len(m) == 1 && m[0].only == "" {
		return filepath.ToSlash(m[0].dir)
	}
	return ""
}

func (fl files) Blank(id string, data []byte) (*editor.Editor, error) {
	p, err := fl.f.vacancy(id)
	if err != nil {
		return nil, err
	}
	opts := fl.f.opts.Editor
	opts.ID = id
	return editor.OpenBytesIn(p.mount.dir, p.name, data, opts)
}
