package diff

import "github.com/stet-engine/stet/doc"

// Tokens splits inline content into words, other single characters and nodes. It
// returns a key for each that includes its marks, and where each starts, and then the end.
func Tokens(f doc.Fragment) (keys []string, starts []int) {
	last := ""
	for pos, n := range f.From(0) {
		if !n.IsText() {
			keys, starts = append(keys, string(n.AppendJSON(nil))), append(starts, pos)
			last = ""
			continue
		}
		marks := []byte{0}
		for m := range n.Marks().All() {
			marks = doc.AppendValue(append(marks, m.Type().Name()...), m.Attrs())
		}
		for _, part := range Split(n.Text()) {
			if Joined(last, part) { // the marks change within a word
				keys[len(keys)-1] += part + string(marks)
			} else {
				keys, starts = append(keys, part+string(marks)), append(starts, pos)
			}
			pos += doc.Units(part)
			last = part
		}
	}
	return keys, append(starts, f.Size())
}

// Phrases returns the positions at which two runs of inline content differ, in their
// words or marks, as a person would be shown them. Hunks with only a space between
// them are one, since that space is shared by chance.
func Phrases(a, b doc.Fragment) []Hunk {
	x, xStarts := Tokens(a)
	y, yStarts := Tokens(b)
	return translate(phrases(x, y), xStarts, yStarts)
}

// TextPhrases is like [Phrases] for plain text, in byte offsets.
func TextPhrases(a, b string) []Hunk {
	x, xStarts := textTokens(a)
	y, yStarts := textTokens(b)
	return translate(phrases(x, y), xStarts, yStarts)
}

func textTokens(text string) (keys []string, starts []int) {
	for start, part := range Split(text) {
		keys, starts = append(keys, part), append(starts, start)
	}
	return keys, append(starts, len(text))
}

func phrases(a, b []string) (hunks []Hunk) {
	for _, h := range Keys(a, b) {
		if len(hunks) > 0 {
			last := &hunks[len(hunks)-1]
			if h.A0 == last.A1 || h.A0 == last.A1+1 && a[last.A1][0] == ' ' {
				last.A1, last.B1 = h.A1, h.B1
				continue
			}
		}
		hunks = append(hunks, h)
	}
	return hunks
}
