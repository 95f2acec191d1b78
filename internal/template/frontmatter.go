package template

import (
	"encoding/json"
	"regexp"
	"strings"
)

// A Language is what front matter is written in.
type Language int

const (
	YAML Language = iota + 1 // between lines of "---"; the last may be "..."
	TOML                     // between lines of "+++"
	JSON                     // an object that ends its line, as Hugo reads it
)

// A FrontMatter says where the parts of a file's front matter are, as offsets.
type FrontMatter struct {
	Language Language
	From, To int // the data, less any fences
	Len      int // the whole, less the whitespace that ends its last line

	// Doubtful means that the data is not a YAML mapping. In Markdown, such text
	// between two lines of dashes is a rule and a heading.
	Doubtful bool
}

// yamlStart matches text that, after any comments, is empty or starts a mapping.
var yamlStart = regexp.MustCompile(`^(?:[ \t]*(?:#.*)?\r?\n)*(?:$|[ \t]*(?:[^\s:#*>][^:\n]*:\s|\{))`)

// FindFrontMatter returns the front matter that s starts with, or the zero
// FrontMatter. s has no byte order mark. Its lines may end in CRLF.
//
// Only Hugo reads JSON there, so a caller that knows the generator to be another
// should ignore that.
func FindFrontMatter(s string) FrontMatter {
	first, _, _ := strings.Cut(s, "\n")
	fence := strings.TrimRight(first, spaces)
	switch {
	case fence == "---":
		found := fenced(s, YAML, "---", "...")
		found.Doubtful = !yamlStart.MatchString(s[found.From:found.To])
		return found
	case fence == "+++":
		return fenced(s, TOML, "+++", "+++")
	case strings.HasPrefix(s, "{"):
		return object(s)
	}
	return FrontMatter{}
}

// fenced returns the front matter from the first line of s to one that is either closer.
func fenced(s string, language Language, closer, other string) FrontMatter {
	from := strings.IndexByte(s, '\n') + 1
	if from == 0 {
		return FrontMatter{}
	}
	at := from
	for line := range strings.Lines(s[from:]) {
		text := strings.TrimRight(line, spaces)
		if text == closer || text == other {
			return FrontMatter{Language: language, From: from, To: at, Len: at + len(text)}
		}
		at += len(line)
	}
	return FrontMatter{}
}

// object returns the JSON front matter of s.
func object(s string) FrontMatter {
	var members map[string]json.RawMessage
	decoder := json.NewDecoder(strings.NewReader(s))
	if decoder.Decode(&members) != nil || len(members) == 0 {
		return FrontMatter{}
	}
	end := int(decoder.InputOffset())
	rest, _, _ := strings.Cut(s[end:], "\n")
	if strings.Trim(rest, spaces) != "" {
		return FrontMatter{}
	}
	return FrontMatter{Language: JSON, To: end, Len: end}
}
