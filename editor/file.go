package editor

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/htmldoc"
	"github.com/stet-engine/stet/doc/markdown"
	"github.com/stet-engine/stet/internal/diff"
	"github.com/stet-engine/stet/internal/safefile"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/mapping"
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
	b, err := f.parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	opts.ID = cmp.Or(opts.ID, name)
	e := newEditor(b.Doc(), opts, command.DefaultToolbar+" "+command.TableToolbar)
	e.file, e.stored, e.revision = f, stored{base: b, data: data}, int(crc32.ChecksumIEEE(data)>>2)
	return e, nil
}

type file struct {
	format Format
	limits limit.Limits
	disk   *safefile.File // nil if there is none
	saved  []byte         // what was last read from the disk or written to it
}

// A source is a file's bytes, parsed. It can save any later version of its
// document by changing only the bytes of the edits.
type source interface {
	Doc() *doc.Node
	Save(cur *doc.Node, hints []int) (data []byte, respelled bool, err error)
}

// A base is a source, with hints on where its document has been edited.
type base struct {
	Source source // nil in the history, where data is enough
	data   []byte
	maps   []mapping.Map // back from the current document, the last first
	hints  []int
}

// maxHints bounds the steps that hints are kept for. Each costs a pass over those before.
const maxHints = 512

func (b *base) Doc() *doc.Node { return b.Source.Doc() }

// edited returns b with hints for the steps of t.
func (b *base) edited(t trace) *base {
	if len(b.maps)+len(t) > maxHints {
		return b
	}
	next := &base{b.Source, b.data, slices.Clip(b.maps), slices.Clone(b.hints)}
	for _, e := range t {
		edges := []int{e.before.From}
		if e.after.From < e.after.To { // a replacement may turn out to add only at its end
			edges = append(edges, e.before.To)
		}
		for _, pos := range edges {
			for _, back := range slices.Backward(next.maps) {
				pos = back.Pos(pos, mapping.Before)
			}
			next.hints = append(next.hints, pos)
		}
		next.maps = append(next.maps, e.Invert())
	}
	slices.Sort(next.hints)
	return next
}

// stored is a document in its file's form. It is zero for an editor with no file.
type stored struct {
	base      *base
	data      []byte
	respelled bool // the change that led here rewrote more than it edited
}

func (f *file) parse(data []byte) (*base, error) {
	var s source
	var err error
	if f.format == Markdown {
		s, err = markdown.Open(data, f.limits)
	} else {
		s, err = htmldoc.Open(data, f.limits)
	}
	if err != nil {
		return nil, err
	}
	return &base{Source: s, data: data}, nil
}

// settle makes the file's current bytes the base, so that the next write is
// judged on its own and leaves the spelling of earlier ones alone. It cannot while
// the document holds what the bytes do not tell, such as two spaces in a row.
func (s *state) settle() {
	if s.file == nil || s.stored.base.Doc() == s.doc {
		return
	}
	if b, err := s.file.parse(s.stored.data); err == nil && b.Doc().Equal(s.doc) {
		s.stored.base, s.doc = b, b.Doc()
	}
}

// sameShape reports whether a and b differ at most in attributes of their nodes,
// so that a position means the same in both.
func sameShape(a, b *doc.Node) bool {
	if a.Type() != b.Type() || a.Text() != b.Text() || !a.Marks().Equal(b.Marks()) || a.Content().Len() != b.Content().Len() {
		return false
	}
	for i, child := range a.Content().All() {
		if !sameShape(child, b.Content().At(i)) {
			return false
		}
	}
	return true
}

// forHistory returns s, which stores d, without a source that its bytes can give again.
func (s stored) forHistory(d *doc.Node) stored {
	if s.base != nil && s.base.Doc() == d {
		s.base = &base{data: s.data}
	}
	return stored{base: s.base, data: s.data}
}

// restore returns the form in which the result of an undo or redo was stored.
// Saving it again could spell it otherwise, since its nodes are only equal.
func (s *state) restore(tx *transaction) (stored, error) {
	if tx.back.base.Source != nil {
		return tx.back, nil
	}
	b, err := s.file.parse(tx.back.data)
	if err == nil { // inverse steps can put two marks of one type back in the other order
		err = patch(tx.Transform, b.Doc())
	}
	return stored{base: b, data: tx.back.data}, err
}

// store returns the result of tx in the file's form, or refuses tx if it has none.
func (s *state) store(tx *transaction) (stored, error) {
	if s.file == nil {
		return stored{}, nil
	}
	if tx.back.base != nil {
		return s.restore(tx)
	}
	b := s.stored.base.edited(tx.traced())
	data, respelled, err := b.Source.Save(tx.Doc(), b.hints)
	if err == nil {
		err = limit.Check("document size", len(data), s.file.limits.DocumentBytes)
	}
	// A client is left out, since it must get back just its own steps.
	if err == nil && tx.origin.Client == "" && tx.Changed() {
		// Make the document just what the bytes tell, and start from those: if it
		// differs only in what needs no bytes, such as whether a paragraph asks for
		// tags, or if every later write of an agent would count as respelled too.
		var fresh *base
		if fresh, err = s.file.parse(data); err == nil && (respelled && tx.origin.Agent != "" || sameShape(fresh.Doc(), tx.Doc())) {
			if b = fresh; !b.Doc().Equal(tx.Doc()) {
				err = patch(tx.Transform, b.Doc())
			}
		}
	}
	switch {
	case errors.Is(err, limit.ErrExceeded):
		return stored{}, fmt.Errorf("%w: the file would be %w", ErrRejected, err)
	case err != nil:
		return stored{}, fmt.Errorf("%w: %w", ErrRefused, err)
	}
	return stored{b, data, respelled}, nil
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
// the bytes of the edits differ from those that were opened.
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
	b, err := s.file.parse(data)
	if err != nil {
		return fmt.Errorf("%w: the file's new content: %w", ErrRefused, err)
	}
	tx := s.begin(origin)
	if err := patch(tx.Transform, b.Doc()); err != nil {
		return err
	}
	return s.commitStored(tx, stored{base: b, data: data})
}
