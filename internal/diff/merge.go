package diff

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
)

// Bytes returns the hunks, as byte offsets, between two versions of a file. It
// goes by lines, and within those by words.
func Bytes(a, b []byte) []Hunk {
	x, y := string(a), string(b)
	var hunks []Hunk
	for _, lines := range byTokens(x, y, lineEnd) {
		for _, h := range byTokens(x[lines.A0:lines.A1], y[lines.B0:lines.B1], wordEnd) {
			hunks = append(hunks, Hunk{lines.A0 + h.A0, lines.A0 + h.A1, lines.B0 + h.B0, lines.B0 + h.B1})
		}
	}
	return hunks
}

// Extent returns the one hunk that has all the differences between a and b: what is left
// without the bytes that both start and end with.
func Extent[T string | []byte](a, b T) Hunk {
	start, end := 0, 0 // the lengths of the common start and end
	for _, step := range [...]int{512, 1} {
		for start+step <= min(len(a), len(b)) && string(a[start:start+step]) == string(b[start:start+step]) {
			start += step
		}
	}
	for _, step := range [...]int{512, 1} {
		for start+end+step <= min(len(a), len(b)) && string(a[len(a)-end-step:][:step]) == string(b[len(b)-end-step:][:step]) {
			end += step
		}
	}
	return Hunk{start, len(a) - end, start, len(b) - end}
}

func lineEnd(s string) int {
	if i := strings.IndexByte(s, '\n'); i >= 0 {
		return i + 1
	}
	return len(s)
}

// wordEnd counts every byte beyond ASCII as a letter, so it suits any encoding.
func wordEnd(s string) int {
	n := 0
	for n < len(s) && (s[n] >= 0x80 || InWord(rune(s[n]))) {
		n++
	}
	return max(n, 1)
}

func byTokens(a, b string, end func(string) int) []Hunk {
	split := func(s string) (tokens []string, starts []int) {
		for at := 0; at < len(s); at += len(tokens[len(tokens)-1]) {
			tokens, starts = append(tokens, s[at:at+end(s[at:])]), append(starts, at)
		}
		return tokens, append(starts, len(s))
	}
	x, xStarts := split(a)
	y, yStarts := split(b)
	return translate(Keys(x, y), xStarts, yStarts)
}

// Merge returns base with the changes that both a and b made to it. It reports
// false if they change the same or adjacent words in different ways.
func Merge(base, a, b []byte) ([]byte, bool) {
	if merged, clean := Overlay(base, a, b); clean {
		return merged, true
	}
	return nil, false
}

// Overlay is like [Merge], but where that fails it still returns a guess, which has
// the changes that only touch, and lacks one of two that overlap.
func Overlay(base, a, b []byte) ([]byte, bool) { return overlay(base, a, b, Bytes) }

// OverlayFinely is like [Overlay], but compares single bytes. It is for short texts.
func OverlayFinely(base, a, b []byte) ([]byte, bool) { return overlay(base, a, b, Keys[byte]) }

func overlay(base, a, b []byte, compare func(a, b []byte) []Hunk) ([]byte, bool) {
	switch {
	case bytes.Equal(base, a), bytes.Equal(a, b):
		return b, true
	case bytes.Equal(base, b):
		return a, true
	}
	type edit struct {
		from, to int
		text     []byte
	}
	var edits []edit
	for _, side := range [...][]byte{a, b} {
		for _, h := range compare(base, side) {
			edits = append(edits, edit{h.A0, h.A1, side[h.B0:h.B1]})
		}
	}
	slices.SortStableFunc(edits, func(x, y edit) int { return cmp.Or(x.from-y.from, x.to-y.to) })
	edits = slices.CompactFunc(edits, func(x, y edit) bool { return x.from == y.from && x.to == y.to && bytes.Equal(x.text, y.text) })
	out, done, clean := []byte{}, 0, true
	for i, e := range edits {
		if clean = clean && (i == 0 || e.from > done); e.from >= done {
			out, done = append(append(out, base[done:e.from]...), e.text...), e.to
		}
	}
	return append(out, base[done:]...), clean
}

// SameLineEnds returns base and changed with the line ends of now, if the file has been
// converted from those of base. A merge would otherwise see a change on every line, and
// bring back old lines with their old ends.
func SameLineEnds(base, changed, now []byte) (_, _ []byte) {
	lf, crlf := []byte("\n"), []byte("\r\n")
	isCRLF := func(data []byte) bool { return 2*bytes.Count(data, crlf) > bytes.Count(data, lf) }
	wasCRLF := isCRLF(base) || !bytes.Contains(base, lf) && isCRLF(changed)
	if wasCRLF == isCRLF(now) || !bytes.Contains(now, lf) || bytes.IndexByte(now, 0) >= 0 { // the last is UTF-16
		return base, changed
	}
	convert := func(data []byte) []byte {
		data = bytes.ReplaceAll(data, crlf, lf)
		if wasCRLF {
			return data
		}
		return bytes.ReplaceAll(data, lf, crlf)
	}
	return convert(base), convert(changed)
}
