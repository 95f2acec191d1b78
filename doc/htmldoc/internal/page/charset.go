//go:build !js

package page

import (
	"fmt"
	"slices"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"

	"github.com/stet-engine/stet/doc"
)

// encodingName returns the name of the encoding that has a label, or "".
func encodingName(label string) string {
	_, name := charset.Lookup(label)
	return name
}

// decodeLegacy returns the text of a file in the encoding with a name, and its
// codec. A byte order mark overrides the name. With neither, the bytes decide.
func decodeLegacy(data []byte, name string) (string, codec, error) {
	_, guess, hasMark := charset.DetermineEncoding(data, "")
	if hasMark || name == "" {
		name = guess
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
