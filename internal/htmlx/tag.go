package htmlx

import "iter"

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' || c == '\f' }

func endsName(c byte) bool { return isSpace(c) || c == '/' || c == '>' }

// splitTag appends the lower-case name of a raw start or end tag to buf, and
// returns it with what follows the name. The tokenizer's own accessors copy
// what they return, and give it out only once.
func splitTag(buf, raw []byte) (name, rest []byte) {
	i := 1
	if raw[i] == '/' {
		i++
	}
	for ; i < len(raw) && !endsName(raw[i]); i++ {
		c := raw[i]
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		buf = append(buf, c)
	}
	return buf, raw[i:]
}

// attributes yields the raw names and values in what follows a tag's name.
func attributes(s []byte) iter.Seq2[[]byte, []byte] {
	return func(yield func(name, value []byte) bool) {
		i := 0
		skip := func(while func(byte) bool) {
			for i < len(s) && while(s[i]) {
				i++
			}
		}
		for skip(endsName); i < len(s); skip(endsName) {
			start := i
			i++
			skip(func(c byte) bool { return !endsName(c) && c != '=' })
			name := s[start:i]
			var value []byte
			if skip(isSpace); i < len(s) && s[i] == '=' {
				i++
				skip(isSpace)
				start = i
				if i < len(s) && (s[i] == '"' || s[i] == '\'') {
					i++
					skip(func(c byte) bool { return c != s[start] })
					value = s[start+1 : i]
					i++
				} else {
					skip(func(c byte) bool { return !isSpace(c) && c != '>' })
					value = s[start:i]
				}
			}
			if !yield(name, value) {
				return
			}
		}
	}
}

func countAttributes(s []byte) (n int) {
	for range attributes(s) {
		n++
	}
	return n
}
