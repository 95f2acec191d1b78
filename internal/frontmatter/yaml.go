package frontmatter

import (
	"errors"
	"regexp"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

type yamlLanguage struct{}

// A yamlReader finds where nodes end. The parser tells only where they start.
type yamlReader struct {
	*matter
	lines []int // the offset of each line of the data
}

func (yamlLanguage) read(m *matter, from, to int) error {
	data := m.source[from:to]
	if strings.ContainsAny(data, "\r\u0085\u2028\u2029\uFEFF") {
		return errors.New("it has a character that YAML parsers do not all count alike")
	}
	var root yaml.Node
	if err := yaml.Unmarshal([]byte(data), &root); err != nil || len(root.Content) == 0 {
		return err
	}
	mapping := root.Content[0]
	if mapping.Kind != yaml.MappingNode || mapping.Style != 0 {
		return errors.New("it is not one key to a line")
	}
	if err := mapping.Decode(&m.data); err != nil {
		return err
	}
	m.indent = strings.Repeat(" ", mapping.Column-1)
	r := yamlReader{matter: m}
	for line := range strings.Lines(data) {
		r.lines = append(r.lines, from)
		from += len(line)
	}
	r.lines = append(r.lines, to)
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		if e, ok := r.readEntry(mapping.Content[i], mapping.Content[i+1]); ok {
			m.entries = append(m.entries, e)
		}
	}
	return nil
}

func (r yamlReader) offset(n *yaml.Node) int {
	at := r.lines[min(n.Line, len(r.lines))-1]
	for range n.Column - 1 {
		_, size := utf8.DecodeRuneInString(r.source[at:])
		at += size
	}
	return at
}

func isBare(n *yaml.Node) bool { return n.Anchor == "" && n.Style&yaml.TaggedStyle == 0 }

// listEnd matches the rest of a list in brackets, after its last item.
var listEnd = regexp.MustCompile(`^(?:[\s,]|#.*)*\]`)

func (r yamlReader) readEntry(key, value *yaml.Node) (entry, bool) {
	e := entry{key: key.Value, start: r.offset(key), from: r.offset(value), isList: value.Kind == yaml.SequenceNode}
	startsLine := r.source[r.lineStart(e.start):e.start] == r.indent
	if key.Tag != "!!str" || !startsLine || !isBare(key) || !isBare(value) {
		return e, false
	}
	items := []*yaml.Node{value}
	if e.isList {
		items, e.inLines = value.Content, value.Style&yaml.FlowStyle == 0
	}
	e.to = e.from + len("[")
	for _, item := range items {
		s, ok := r.readScalar(item)
		if !ok || e.isList && s.value == nil {
			return e, false
		}
		s.inBrackets = e.isList && !e.inLines
		e.scalars, e.to = append(e.scalars, s), s.to
	}
	if e.isList && !e.inLines {
		e.to += len(listEnd.FindString(r.source[e.to:]))
	}
	return e, true
}

var (
	doubleQuoted = regexp.MustCompile(`^(?s)"(?:[^"\\]|\\.)*"`)
	singleQuoted = regexp.MustCompile(`^'(?:[^']|'')*'`)
)

func (r yamlReader) readScalar(n *yaml.Node) (scalar, bool) {
	s := scalar{from: r.offset(n), value: n.Value, isDate: n.Tag == "!!timestamp"}
	rest := r.source[s.from:]
	if n.Kind != yaml.ScalarNode || !isBare(n) || strings.HasPrefix(rest, "!") {
		return s, false
	}
	switch n.Style {
	case yaml.DoubleQuotedStyle:
		s.to = s.from + len(doubleQuoted.FindString(rest))
	case yaml.SingleQuotedStyle:
		s.to = s.from + len(singleQuoted.FindString(rest))
	case yaml.LiteralStyle, yaml.FoldedStyle:
		s.to = r.past(r.lineEnd(s.from), n.Value)
		s.value = strings.TrimRight(n.Value, "\n")
	default:
		s.to = r.past(s.from, n.Value)
	}
	var err error
	switch n.Tag {
	case "!!null", "!!bool":
		s.value = nil
		err = n.Decode(&s.value)
	case "!!int", "!!float":
		var number float64
		err = n.Decode(&number)
		s.value = number
	}
	return s, err == nil
}

// past returns the end of text, which starts at an offset. The source has its very words,
// since only quoted scalars have escapes, but may space them otherwise.
func (r yamlReader) past(at int, text string) int {
	for word := range strings.FieldsSeq(text) {
		at += max(strings.Index(r.source[at:], word), 0) + len(word)
	}
	return min(at, len(r.source))
}

func (yamlLanguage) quote(text, old string, inBrackets bool) string {
	isOneLine := !strings.Contains(text, "\n")
	style, _ := utf8.DecodeRuneInString(old)
	switch style {
	case '"':
	case '\'':
		if isOneLine {
			return "'" + strings.ReplaceAll(text, "'", "''") + "'"
		}
	case '|', '>':
		header, body, _ := strings.Cut(old, "\n")
		indent := body[:len(body)-len(strings.TrimLeft(body, " "))]
		if indent == "" || text == "" || text != strings.TrimSpace(text) {
			break
		}
		if style == '>' {
			text = lineEnds.ReplaceAllString(text, "$0\n") // the first of them folds away
		}
		return header + "\n" + lineStarts.ReplaceAllString(text, indent+"$0")
	default:
		if isOneLine && readsAsString(text, inBrackets) {
			return text
		}
	}
	return toJSON(text)
}

var (
	lineEnds   = regexp.MustCompile(`\n+`)
	lineStarts = regexp.MustCompile(`(?m)^.`)
	// olderTypes matches what is no string in YAML 1.1, which Jekyll and MkDocs read.
	olderTypes = regexp.MustCompile(`(?i)^(?:y|n|yes|no|on|off|=|<<|:.*|[-+]?[\d.][\d_,:.]*|\d{4}-\d\d?-\d\d?[T\s]+\d.*)$`)
)

// readsAsString reports whether text needs no quotes.
func readsAsString(text string, inBrackets bool) bool {
	if olderTypes.MatchString(text) || inBrackets && strings.ContainsAny(text, ",[]{}:?") {
		return false
	}
	var pair struct{ Key any }
	return yaml.Unmarshal([]byte("key: "+text), &pair) == nil && pair.Key == any(text)
}

func (y yamlLanguage) pair(key, value string) string { return y.quote(key, "", false) + ": " + value }
