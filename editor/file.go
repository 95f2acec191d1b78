package editor

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"strings"

	"github.com/stet-engine/stet/internal/diff"
	"github.com/stet-engine/stet/internal/safefile"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/transform/command"
)

var (
	// ErrFileType reports a file name whose extension is not that of HTML or Markdown.
	ErrFileType = errors.New("not an HTML or Markdown file")
	// ErrNoFile reports a call that needs a file, on an editor that has none.
	ErrNoFile = errors.New("the editor has no file")
)

// FileFormat returns [HTML] or [Markdown] by the extension of name, or "".
func FileFormat(name string) Format {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".html", ".htm", ".xhtml":
		return HTML
	case ".md", ".markdown", ".mdx", ".mdown", ".mkd":
		return Markdown
	}
	return ""
}

// Open returns an editor of an HTML or Markdown file, with the default options.
func Open(path string) (*Editor, error) { return OpenFile(path, Options{}) }

// OpenFile is like [Open], with options.
func OpenFile(path string, opts Options) (*Editor, error) {
	abs, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	opts.ID = cmp.Or(opts.ID, filepath.Base(path))
	return open(path, safefile.At(abs), opts)
}

// OpenRoot is like [OpenFile] for a file in root, which must stay open.
func OpenRoot(root *os.Root, name string, opts Options) (*Editor, error) {
	return open(name, safefile.In(root, name), opts)
}

func open(name string, disk safefile.File, opts Options) (*Editor, error) {
	if FileFormat(name) == "" {
		return nil, fileTypeError(name)
	}
	data, err := disk.Read(opts.Limits.OrDefault().DocumentBytes)
	if err != nil {
		return nil, err
	}
	e, err := OpenBytes(name, data, opts)
	if err != nil {
		return nil, err
	}
	e.file.disk = &disk
	return e, nil
}

func fileTypeError(name string) error {
	return fmt.Errorf("%s: %w: the name must end in .html, .htm, .md or the like", name, ErrFileType)
}

// OpenBytes returns an editor of a file's content, with no disk: [Editor.Bytes]
// gives what a save would write. The name tells the format.
func OpenBytes(name string, data []byte, opts Options) (*Editor, error) {
	data = bytes.Clone(data)
	f := &file{format: FileFormat(name), limits: opts.Limits.OrDefault(), saved: data}
	if f.format == "" {
		return nil, fileTypeError(name)
	}
	src, err := f.parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	opts.ID = cmp.Or(opts.ID, name)
	e := newEditor(src.Doc(), opts, command.DefaultToolbar+" "+command.TableToolbar)
	e.file, e.stored, e.revision = f, storedAs(src, data), int(crc32.ChecksumIEEE(data)>>2)
	return e, nil
}

type file struct {
	format Format
	limits limit.Limits
	disk   *safefile.File // nil if there is none
	saved  []byte         // what was last read from the disk or written to it
}

// write saves data, unless the file has changed on disk. A nil file has nothing to save.
func (f *file) write(data []byte) error {
	if f == nil || f.disk == nil || bytes.Equal(data, f.saved) {
		return nil
	}
	if err := f.disk.Replace(f.saved, data); err != nil {
		return fmt.Errorf("%w: %w", ErrRefused, err)
	}
	f.saved = data
	return nil
}

// Bytes returns what saving would write, or nil if the editor has no file. Only
// the bytes of the edits differ from those that were opened, unless a write has
// said [Result.Respelled].
func (e *Editor) Bytes() []byte {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.file == nil {
		return nil
	}
	return append([]byte{}, e.stored.data...)
}

// Unsaved reports whether the editor has a file, and edits that are not in it.
func (e *Editor) Unsaved() bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.file != nil && !bytes.Equal(e.stored.data, e.file.saved)
}

// Save writes the file atomically, keeping its permissions and any symbolic
// link to it. It first does what [Editor.Reload] does, so it never overwrites a
// change made on disk.
func (e *Editor) Save() error {
	e.mu.Lock()
	defer e.unlock()
	if e.file == nil || e.file.disk == nil {
		return ErrNoFile
	}
	if err := e.reload(); err != nil {
		return err
	}
	return e.file.write(e.stored.data)
}

// Reload takes in what was saved to the file elsewhere, as [Editor.Merge] does.
// It does nothing if the editor has no file on disk.
func (e *Editor) Reload() error {
	e.mu.Lock()
	defer e.unlock()
	return e.reload()
}

func (s *state) reload() error {
	if s.file == nil || s.file.disk == nil {
		return nil
	}
	data, err := s.file.disk.Read(s.file.limits.DocumentBytes)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrRefused, err)
	}
	return s.merge(data)
}

// Merge takes in data, which the person has saved to the file, as the author's
// edit. Handles on untouched text still work. Unsaved edits stay; if data changes
// the same words, Merge fails with [ErrConflict] and changes nothing.
func (e *Editor) Merge(data []byte) error {
	e.mu.Lock()
	defer e.unlock()
	if e.file == nil {
		return ErrNoFile
	}
	return e.merge(bytes.Clone(data))
}

func (s *state) merge(theirs []byte) error {
	if bytes.Equal(theirs, s.file.saved) {
		return nil
	}
	merged, ok := diff.Merge(s.file.saved, s.stored.data, theirs)
	if !ok {
		return ErrConflict
	}
	if err := s.setBytes(merged, fromDisk); err != nil {
		return err
	}
	s.file.saved = theirs
	return nil
}

// setBytes makes data the file's content, by the author's edit.
func (s *state) setBytes(data []byte, origin Origin) error {
	if bytes.Equal(data, s.stored.data) {
		return nil
	}
	src, err := s.file.parse(data)
	if err != nil {
		return fmt.Errorf("%w: the file's new content: %w", ErrRefused, err)
	}
	tx := s.begin(origin)
	if err := patch(tx.Transform, src.Doc()); err != nil {
		return err
	}
	return s.commitStored(tx, storedAs(src, data))
}
