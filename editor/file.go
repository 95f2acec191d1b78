package editor

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"

	"github.com/stet-engine/stet/doc/format"
	"github.com/stet-engine/stet/internal/filestate"
	"github.com/stet-engine/stet/internal/formats"
	"github.com/stet-engine/stet/internal/safefile"
	"github.com/stet-engine/stet/transform/command"
)

var (
	// ErrFileType reports a file name whose extension is not that of HTML or Markdown.
	ErrFileType = errors.New("not an HTML or Markdown file")
	// ErrNoFile reports a call that needs a file, on an editor that has none.
	ErrNoFile = errors.New("the editor has no file")
)

// FileFormat returns the format of a file by the extension of its name, or "".
func FileFormat(name string) Format {
	if f := formats.OfFile(name); f != nil {
		return Format(f.Name())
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
	return open(path, abs, safefile.At(abs), opts)
}

// OpenRoot is like [OpenFile] for a file in root, which must stay open.
func OpenRoot(root *os.Root, name string, opts Options) (*Editor, error) {
	return open(name, filepath.Join(root.Name(), name), safefile.In(root, name), opts)
}

// OpenIn is like [OpenRoot] for whichever folder is at dir, each time that the file
// is read or written.
func OpenIn(dir, name string, opts Options) (*Editor, error) {
	abs, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	return open(name, filepath.Join(abs, name), safefile.Under(abs, name), opts)
}

// open opens file, which is called name and lies at path.
func open(name, path string, file safefile.File, opts Options) (*Editor, error) {
	if formats.OfFile(name) == nil {
		return nil, fileTypeError(name)
	}
	if err := safefile.Recover(filepath.Dir(path)); err != nil {
		return nil, err
	}
	data, err := file.Read(opts.Limits.OrDefault().DocumentBytes)
	if err != nil {
		return nil, err
	}
	e, err := openBytes(name, filepath.Dir(path), data, opts)
	if err != nil {
		return nil, err
	}
	e.disk.file = &file
	return e, nil
}

func fileTypeError(name string) error {
	return fmt.Errorf("%s: %w: the name must end in .html, .htm, .md or the like", name, ErrFileType)
}

// OpenBytes returns an editor of a file's content, with no disk: [Editor.Bytes]
// gives what a save would write. The name tells the format.
func OpenBytes(name string, data []byte, opts Options) (*Editor, error) {
	return openBytes(name, "", data, opts)
}

// OpenBytesIn is like [OpenBytes] for a file that is, or will be, called name in the
// folder dir. Its site tells its dialect.
func OpenBytesIn(dir, name string, data []byte, opts Options) (*Editor, error) {
	return openBytes(name, filepath.Dir(filepath.Join(dir, name)), data, opts)
}

// openBytes is OpenBytes for a file in the folder dir, whose site may tell its dialect.
func openBytes(name, dir string, data []byte, opts Options) (*Editor, error) {
	f := formats.OfFile(name)
	if f == nil {
		return nil, fileTypeError(name)
	}
	data = append([]byte{}, data...)
	reading := format.Options{Name: name, Dialect: opts.Dialect, Limits: opts.Limits.OrDefault()}.Detected(f, dir)
	file, err := filestate.Open(f, data, reading)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	opts.ID, opts.Dialect = cmp.Or(opts.ID, name), reading.Dialect
	e := newEditor(file.Doc(), f, opts, command.DefaultToolbar+" "+command.TableToolbar)
	e.reading, e.file, e.disk.saved = reading, file, data
	e.revision = firstRevision(data)
	return e, nil
}

func firstRevision(data []byte) int { return int(crc32.ChecksumIEEE(data) >> 2) }

// Dialect returns the name of the file's Markdown dialect, or "" if none is known.
func (e *Editor) Dialect() string { return e.reading.Dialect }

// Bytes returns what saving would write, or nil if the editor has no file. Only
// the bytes of the edits differ from those that were opened, unless a write has
// said [Result.Respelled].
func (e *Editor) Bytes() []byte {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.file == nil {
		return nil
	}
	return append([]byte{}, e.file.Bytes()...)
}

// applyBytes commits tx, which has no steps yet, as the change that makes data the
// file's content.
func (s *state) applyBytes(tx *transaction, data []byte) error {
	if s.file == nil {
		return ErrNoFile
	}
	if bytes.Equal(data, s.file.Bytes()) {
		return nil
	}
	var err error
	if tx.file, err = s.file.Reopen(data); err != nil {
		return fmt.Errorf("%w: the file's new content: %w", ErrRefused, err)
	}
	if err := tx.become(tx.file.Doc()); err != nil {
		return err
	}
	return s.commit(tx)
}
