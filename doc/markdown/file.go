package markdown

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"iter"
	"sort"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"github.com/stet-engine/stet/doc"
)

const bom = "\uFEFF"

// An encoder turns UTF-8 into a file's encoding.
type encoder func(string) []byte

// decode returns data as UTF-8, with its byte order mark, and the way back if it
// was UTF-16.
func decode(data []byte) (string, encoder, error) {
	order := unicode.LittleEndian
	if bytes.HasPrefix(data, []byte{0xFE, 0xFF}) {
		order = unicode.BigEndian
	} else if !bytes.HasPrefix(data, []byte{0xFF, 0xFE}) {
		return string(data), nil, nil
	}
	utf16 := unicode.UTF16(order, unicode.IgnoreBOM)
	encode := func(s string) []byte {
		data, _ := utf16.NewEncoder().Bytes([]byte(s)) // UTF-16 has every character
		return data
	}
	text, err := utf16.NewDecoder().Bytes(data)
	if err != nil {
		return "", nil, err
	}
	if !bytes.Equal(encode(string(text)), data) || bytes.IndexByte(text, 0) >= 0 {
		return "", nil, fmt.Errorf("%w: the file has a UTF-16 byte order mark, but is not UTF-16 text", doc.ErrInvalid)
	}
	return string(text), encode, nil
}

var errNotUTF8 = errors.New("the file is not valid UTF-8, and this edit would damage its other characters or mix encodings; convert the file to UTF-8 first")

// checkEncoding fails if old is not UTF-8, and saved has more UTF-8 beyond ASCII than it.
// Nothing tells which encoding such a file is in, so only ASCII is safe to add. That also
// keeps out U+FFFD, which is what its other bytes read as.
func checkEncoding(old, saved string) error {
	if utf8.ValidString(old) {
		return nil
	}
	had := map[rune]int{}
	for r := range beyondASCII(old) {
		had[r]++
	}
	for r := range beyondASCII(saved) {
		if had[r] == 0 {
			return errNotUTF8
		}
		had[r]--
	}
	return nil
}

// beyondASCII yields the characters of s that are valid UTF-8 of more than one byte.
func beyondASCII(s string) iter.Seq[rune] {
	return func(yield func(rune) bool) {
		for s != "" {
			r, size := utf8.DecodeRuneInString(s)
			if size > 1 && !yield(r) {
				return
			}
			s = s[size:]
		}
	}
}

// A file is Markdown source, split into lines. All offsets elsewhere are into
// text, so that nothing else needs to know how a file ends its lines.
type file struct {
	original string
	raw      string // original without a byte order mark, and with its last line ended
	text     string // raw with "\n" for every line end
	starts   []int  // where each line starts in text, and then the end
	rawStart []int  // the same in raw
	eol      string // how the first line ends
	unended  bool   // the last line of original has no line end
}

func newFile(src string) *file {
	f := &file{original: src, raw: strings.TrimPrefix(src, bom)}
	if i := strings.IndexAny(f.raw, "\r\n"); i >= 0 {
		f.eol = f.raw[i:lineEnd(f.raw, i)]
	}
	f.eol = cmp.Or(f.eol, "\n")
	f.unended = f.raw != "" && !strings.HasSuffix(f.raw, "\n") && !strings.HasSuffix(f.raw, "\r")
	if f.unended {
		f.raw += f.eol
	}
	f.text = unixLines(f.raw)
	f.starts = lineStarts(f.text)
	f.rawStart = f.starts
	if len(f.raw) != len(f.text) {
		f.rawStart = make([]int, len(f.starts))
		for i := range f.count() {
			f.rawStart[i+1] = lineEnd(f.raw, f.rawStart[i]+f.end(i)-f.starts[i])
		}
	}
	return f
}

// lineStarts returns where each line of text starts, and then its end. Each ends in "\n".
func lineStarts(text string) []int {
	starts := make([]int, 1, strings.Count(text, "\n")+1)
	for at := 0; at < len(text); {
		at += strings.IndexByte(text[at:], '\n') + 1
		starts = append(starts, at)
	}
	return starts
}

// lineEnd returns the offset after the line end that starts at i.
func lineEnd(s string, i int) int {
	if strings.HasPrefix(s[i:], "\r\n") {
		return i + 2
	}
	return i + 1
}

func unixLines(s string) string {
	return strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\r", "\n")
}

// count returns the number of lines.
func (f *file) count() int { return len(f.starts) - 1 }

// lineAt returns the number of the line that holds an offset.
func (f *file) lineAt(offset int) int { return sort.SearchInts(f.starts, offset+1) - 1 }

// end returns the offset of a line's line end.
func (f *file) end(line int) int { return f.starts[line+1] - 1 }

// line returns a line without its line end.
func (f *file) line(line int) string { return f.text[f.starts[line]:f.end(line)] }

// ending returns the line end of a line, or for -1 that of a new one.
func (f *file) ending(line int) string {
	if line < 0 {
		return f.eol
	}
	return f.raw[f.rawStart[line]+len(f.line(line)) : f.rawStart[line+1]]
}

// run returns how many times c is repeated at the start of s.
func run(s string, c byte) int {
	n := 0
	for n < len(s) && s[n] == c {
		n++
	}
	return n
}

// indentOf returns the spaces and tabs at the start of s.
func indentOf(s string) string { return s[:len(s)-len(trimIndent(s))] }

func trimIndent(s string) string { return strings.TrimLeft(s, " \t") }

func trimEnd(s string) string { return strings.TrimRight(s, " \t") }

func isBlank(s string) bool { return strings.TrimLeft(s, " \t\n") == "" }

// forGoldmark returns s with another unreadable byte for each NUL and 0xFF. All stand for
// U+FFFD, but goldmark takes no NUL in a tag, and 0xFF for the end of its input.
func forGoldmark(s string) string {
	return strings.ReplaceAll(strings.ReplaceAll(s, "\x00", "\xfe"), "\xff", "\xfe")
}

// readable returns s as a document holds it: with U+FFFD for each NUL and each
// byte that is not UTF-8.
func readable(s string) string {
	if strings.IndexByte(s, 0) < 0 && utf8.ValidString(s) {
		return s
	}
	return strings.ReplaceAll(string([]rune(s)), "\x00", "\uFFFD")
}
