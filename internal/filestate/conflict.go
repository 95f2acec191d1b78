package filestate

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"regexp"
	"strings"

	"github.com/stet-engine/stet/doc"
)

// Git leaves a merge that it cannot finish in the file, between marker lines:
//
//	<<<<<<< HEAD
//	ours
//	||||||| base       only in the diff3 style
//	what both began with
//	=======
//	theirs
//	>>>>>>> topic
//
// A format reads the markers as prose, a heading's underline or a quote, so an edit
// could remove one and hide the conflict. A page about git shows the same lines as code.

// markerLine matches a marker. Git can be told to make them longer than seven.
var markerLine = regexp.MustCompile(`^(?:(<{7,}|>{7,})(?: .*)?|(={7,})[ \t]*)$`)

// A marker is a line that looks like one of git's.
type marker struct {
	line   int    // from 0
	run    string // its first characters, such as "======="
	inCode bool
}

// Conflict returns the line, from 1, on which the file's first merge conflict starts,
// or 0 if it has none. Markers that are all in code are a sample, and no conflict.
func (s *State) Conflict() int {
	const opener, openerInUTF16 = "<<<<<<<", "\x00<\x00<\x00<\x00<"
	if !bytes.Contains(s.Bytes(), []byte(opener)) && !bytes.Contains(s.Bytes(), []byte(openerInUTF16)) {
		return 0
	}
	lines := strings.Split(s.source.Text(), "\n")
	var markers []marker
	for i, line := range lines {
		if m := markerLine.FindStringSubmatch(line); m != nil {
			markers = append(markers, marker{line: i, run: m[1] + m[2]})
		}
	}
	if firstConflict(markers) == 0 {
		return 0
	}
	s.findSamples(lines, markers)
	return firstConflict(markers)
}

// firstConflict is [State.Conflict] for a file's markers. Only an opener makes those
// that follow it count, since they are also an underline and a deep quote.
func firstConflict(markers []marker) int {
	var opener marker
	var divided bool // by a separator outside code, since opener
	for _, m := range markers {
		switch {
		case m.run[0] == '<':
			if opener.run == "" || opener.inCode || !m.inCode {
				opener, divided = m, false
			}
		case len(m.run) != len(opener.run):
		case !opener.inCode:
			return opener.line + 1
		case m.run[0] == '=':
			divided = divided || !m.inCode
		case divided || !m.inCode:
			return opener.line + 1
		default:
			opener = marker{}
		}
	}
	return 0
}

// findSamples sets inCode for the markers that the format reads as code. It puts a
// label on each one's line, reads the result, and looks for the labels in the code.
func (f file) findSamples(lines []string, markers []marker) {
	label := "marker" + rand.Text()
	for i, m := range markers {
		lines[m.line] += fmt.Sprintf(" %s%d.", label, i)
	}
	source, err := f.format.Open([]byte(strings.Join(lines, "\n")), f.opts)
	if err != nil {
		return
	}
	for _, after := range strings.Split(codeOf(source.Doc()), label)[1:] {
		var i int
		if _, err := fmt.Sscanf(after, "%d.", &i); err == nil {
			markers[i].inCode = true
		}
	}
}

// codeOf returns the text of all code blocks and code spans in d.
func codeOf(d *doc.Node) string {
	var code strings.Builder
	span := d.Schema().MarkFor(doc.Code)
	d.Walk(0, d.Content().Size(), func(n *doc.Node, _ int, parent *doc.Node, _ int) bool {
		if _, marked := n.Marks().OfType(span); marked || parent.Type().KeepsWhitespace() {
			code.WriteString(n.Text())
		}
		return true
	})
	return code.String()
}
