package conformance

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Read reads cases from JSON Lines, or from a JSON array as in a golden file.
// An error gives the file's name and the line on which the bad case starts.
func Read(r io.Reader, file string) ([]Case, error) {
	var cases []Case
	for c, err := range scan(r, file) {
		if err != nil {
			return nil, err
		}
		cases = append(cases, c)
	}
	return cases, nil
}

// Load reads the cases in the named files, and in every .json and .jsonl file
// below the named directories. A path that holds no case is an error.
func Load(paths ...string) ([]Case, error) {
	var all []Case
	for _, name := range paths {
		cases, err := loadPath(name)
		if err != nil {
			return nil, err
		}
		if len(cases) == 0 {
			return nil, fmt.Errorf("%s holds no cases", name)
		}
		all = append(all, cases...)
	}
	return all, nil
}

func loadPath(name string) ([]Case, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	if info, err := f.Stat(); err == nil && info.IsDir() {
		return loadTree(os.DirFS(name), ".", name)
	}
	return Read(f, name)
}

// loadTree reads the case files below root, naming each as if fsys were at prefix.
func loadTree(fsys fs.FS, root, prefix string) ([]Case, error) {
	var all []Case
	err := fs.WalkDir(fsys, root, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !hasExt(name, ".json") && !hasExt(name, ".jsonl") {
			return err
		}
		f, err := fsys.Open(name)
		if err != nil {
			return err
		}
		defer f.Close()
		cases, err := Read(f, filepath.Join(prefix, name))
		all = append(all, cases...)
		return err
	})
	if err != nil {
		return nil, err
	}
	return all, nil
}

func hasExt(name, ext string) bool { return strings.EqualFold(path.Ext(name), ext) }

// asUTF8 drops a byte order mark, and decodes the UTF-16 that one announces.
func asUTF8(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// scan yields each case as soon as it has been read, and stops after an error.
func scan(r io.Reader, file string) iter.Seq2[Case, error] {
	return func(yield func(Case, error) bool) {
		var lines lineCounter
		dec := json.NewDecoder(io.TeeReader(asUTF8(r), &lines.unread))
		fail := func(line int, err error) {
			if errors.Is(err, io.ErrUnexpectedEOF) {
				err = errors.New("the input ends in the middle of a JSON value")
			} else if _, ok := errors.AsType[*json.SyntaxError](err); ok {
				err = fmt.Errorf("invalid JSON: %w", err)
			}
			yield(Case{}, fmt.Errorf("%s: %w", place(file, line), err))
		}

		// More reads as far as the first token.
		inArray := dec.More() && bytes.HasPrefix(bytes.TrimSpace(lines.unread.Bytes()), []byte("["))
		if inArray {
			_, _ = dec.Token() // the bracket just seen
		}
		for {
			if inArray && !dec.More() {
				if _, err := dec.Token(); err != nil {
					if err == io.EOF {
						err = io.ErrUnexpectedEOF
					}
					fail(lines.after(dec.InputOffset()), err)
					return
				}
				inArray = false
			}
			offset := dec.InputOffset()
			var raw json.RawMessage
			err := dec.Decode(&raw)
			if err == io.EOF {
				if !inArray {
					return
				}
				err = io.ErrUnexpectedEOF
			}
			var c Case
			if err == nil {
				c, err = parseCase(raw)
			}
			c.File, c.Line = file, lines.after(offset)
			if err != nil {
				fail(c.Line, err)
				return
			}
			if !yield(c, nil) {
				return
			}
		}
	}
}

// A lineCounter turns rising offsets in a stream into line numbers.
type lineCounter struct {
	unread   bytes.Buffer // the stream from offset on
	offset   int64
	newlines int // before offset
}

// after returns the line of the first value that starts at or after offset.
func (l *lineCounter) after(offset int64) int {
	newline := []byte("\n")
	l.newlines += bytes.Count(l.unread.Next(int(offset-l.offset)), newline)
	l.offset = offset
	rest := l.unread.Bytes()
	gap := len(rest) - len(bytes.TrimLeft(rest, ", \t\r\n"))
	return 1 + l.newlines + bytes.Count(rest[:gap], newline)
}
