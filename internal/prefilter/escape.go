package prefilter

import (
	"strconv"

	"golang.org/x/net/html" // the parser's own, since the standard library's reads "&#8A" otherwise
)

// escapeStarts are the bytes that begin an escape.
const escapeStarts = `&\`

// references remembers what some character references stand for. A page repeats the same few.
type references map[string]string

const maxReferences = 256

// unescape reads the escape that data starts with. If it is none, meant may be anything.
func (known references) unescape(data []byte) (meant string, size int) {
	if data[0] == '\\' {
		return backslash(data)
	}
	size = 1
	for size < len(data) && (isAlnum(data[size]) || data[size] == '#') {
		size++
	}
	if size < len(data) && data[size] == ';' {
		size++
	}
	meant, ok := known[string(data[:size])]
	if !ok {
		meant = html.UnescapeString(string(data[:size]) + " ") // as within a text
		if len(known) < maxReferences {
			known[string(data[:size])] = meant
		}
	}
	return meant, size
}

// backslash reads an escape such as \n or \u00e9, as front matter has them in strings.
func backslash(data []byte) (meant string, size int) {
	if len(data) < 2 || !isAlnum(data[1]) {
		return "", 1
	}
	switch data[1] {
	case 'x':
		size = len(`\xe9`)
	case 'u':
		size = len(`\u00e9`)
	case 'U':
		size = len(`\U000000e9`)
	}
	if size > 0 && size <= len(data) {
		if code, err := strconv.ParseUint(string(data[2:size]), 16, 31); err == nil {
			return string(rune(code)), size
		}
	}
	return "", len(`\n`) // the others stand for no letter
}

func isAlnum(c byte) bool { return '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z' }
