package page

import (
	"bytes"
	"errors"
	"fmt"
	"unicode/utf8"
)

// decode returns the text of a file and its codec. The browser build has no
// tables for legacy encodings, so it reads UTF-8 alone. ASCII that may declare
// another encoding is kept ASCII.
func decode(data []byte) (string, codec, error) {
	if !utf8.Valid(data) {
		return "", nil, errors.New("the page is not UTF-8, the only encoding that the browser build reads")
	}
	head := bytes.ToLower(data[:min(len(data), 1024)])
	declares := bytes.Contains(head, []byte("charset")) || bytes.Contains(head, []byte("encoding"))
	if declares && !bytes.Contains(head, []byte("utf-8")) && isASCII(data) {
		return string(data), ascii{}, nil
	}
	return string(data), nil, nil
}

// The ascii codec writes other characters as references.
type ascii struct{}

func (ascii) encode(src, _ string, pieces []piece) (out []byte, recoded bool, err error) {
	for _, r := range join(src, pieces) {
		if r < utf8.RuneSelf {
			out = append(out, byte(r))
		} else {
			out = fmt.Appendf(out, "&#%d;", r)
		}
	}
	return out, false, nil
}
