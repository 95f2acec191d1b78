package page

import (
	"errors"
	"strings"
)

// The browser build has no tables for legacy encodings, so it reads UTF-8 alone.
// ASCII that declares another encoding is kept ASCII.

// encodingName returns the name of the encoding that has a label.
func encodingName(label string) string {
	return strings.Replace(strings.ToLower(label), "utf8", "utf-8", 1)
}

func decodeLegacy(data []byte, _ string) (string, codec, error) {
	if !isASCII(data) {
		return "", nil, errors.New("the page is not UTF-8, the only encoding that the browser build reads")
	}
	return string(data), ascii{}, nil
}
