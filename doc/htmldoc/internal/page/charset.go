//go:build !js

package page

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"

	"github.com/stet-engine/stet/doc"
)

var (
	xmlEncoding = regexp.MustCompile(`^<\?xml\s[^>]*encoding\s*=\s*["']([\w.:-]+)`)
	metaCharset = regexp.MustCompile(`(?i)<meta\s[^>]*charset[^>]*>|<body|</head`)
)

// prologue returns the part of data that tells its encoding. The library looks
// at 1,024 bytes, but a browser heeds a declaration anywhere in the head.
func prologue(data []byte) []byte {
	const window, reach = 1 << 10, 16 << 10
	if at := metaCharset.FindIndex(data[:min(len(data), reach)]); at != nil && at[1] > window && data[at[1]-1] == '>' && !bytes.HasPrefix(data, []byte(bom)) {
		return data[at[0]:at[1]]
	}
	return data[:min(len(data), window)]
}

// decode returns the text of a file, with its byte order mark, and its codec.
func decode(data []byte) (string, codec, error) {
	valid := utf8.Valid(data)
	if valid && !isASCII(data) {
		return string(data), nil, nil
	}
	head := prologue(data)
	if valid {
		// Only a declaration makes ASCII a legacy encoding. Where there is none,
		// a character in front makes the library answer UTF-8.
		head = append([]byte("é"), head...)
	}
	_, name, certain := charset.DetermineEncoding(head, "")
	if m := xmlEncoding.FindSubmatch(data[:min(len(data), 256)]); m != nil && !certain {
		if e, n := charset.Lookup(string(m[1])); e != nil && !strings.HasPrefix(n, "utf-16") {
			name = n
		}
	}
	switch name {
	case "utf-8":
		return string(data), nil, nil
	case "replacement":
		return "", nil, fmt.Errorf("%w: the page declares a character encoding that browsers refuse: convert it to UTF-8", doc.ErrInvalid)
	}
	enc, _ := charset.Lookup(name) // whose encoder writes references
	text, err := enc.NewDecoder().Bytes(data)
	if err != nil {
		return "", nil, fmt.Errorf("reading %s: %w", name, err)
	}
	return string(text), legacy{enc, name == "iso-2022-jp"}, nil
}

// A legacy codec writes characters that its encoding lacks as references.
type legacy struct {
	encoding.Encoding
	stateful bool // what bytes mean depends on those before them
}

func (c legacy) encode(src, data string, pieces []piece) (out []byte, recoded bool, err error) {
	encoder := c.NewEncoder()
	if c.stateful {
		again, _ := encoder.String(src)
		out, err = encoder.Bytes([]byte(join(src, pieces)))
		return out, again != data, err
	}
	offsets := c.offsets(data, pieces)
	out = make([]byte, 0, len(data))
	for _, p := range pieces {
		text := data[offsets[p.from]:offsets[p.to]]
		if !p.isCopy() {
			if text, err = encoder.String(p.text); err != nil {
				return nil, false, err
			}
		}
		out = append(out, text...)
	}
	return out, false, nil
}

// offsets maps the ends of pieces, which count decoded bytes, to offsets in
// data. Copying the file's own bytes keeps those that do not decode.
func (c legacy) offsets(data string, pieces []piece) map[int]int {
	ends := []int{0}
	for _, p := range pieces {
		ends = append(ends, p.from, p.to)
	}
	slices.Sort(ends)
	offsets := make(map[int]int, len(ends))
	decoder, raw, buf := c.NewDecoder(), []byte(data), make([]byte, ends[len(ends)-1])
	written, read := 0, 0
	for _, end := range slices.Compact(ends) {
		// The decoder stops where its output is full, which is no failure here.
		w, r, _ := decoder.Transform(buf[written:end], raw[read:], true)
		written, read = written+w, read+r
		offsets[end] = read
	}
	return offsets
}
