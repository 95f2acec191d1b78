package ops

// This file makes content of [Op.Plain].

import (
	"html"
	"regexp"
	"strconv"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/sanitize"
)

// groupReference matches "$1", "${name}" and "$$". Any other dollar sign is itself.
var groupReference = regexp.MustCompile(`\$(?:(\d+)|\{(\w+)\}|\$)`)

// groupIndex returns which group of pattern a reference names, or -1.
func groupIndex(pattern *regexp.Regexp, reference string) int {
	name := strings.Trim(reference, "${}")
	i, err := strconv.Atoi(name)
	if err != nil {
		return pattern.SubexpIndex(name)
	}
	if i > pattern.NumSubexp() {
		return -1
	}
	return i
}

// checkGroups reports a reference in op's content that would not be filled in.
func (op *Op) checkGroups() error {
	q, err := op.Target.Query()
	if err != nil || q.Pattern == nil {
		return err
	}
	for _, reference := range groupReference.FindAllString(op.Plain, -1) {
		if reference != "$$" && groupIndex(q.Pattern, reference) < 0 {
			return Errorf(ErrArgument, "the pattern has no group for %.20s; write $$ for a dollar sign", reference)
		}
	}
	for _, reference := range groupReference.FindAllString(op.Content.HTML(), -1) {
		if reference != "$$" && groupIndex(q.Pattern, reference) > 0 {
			return Errorf(ErrArgument, "%.20s is filled in only in plain", reference)
		}
	}
	return nil
}

// plainFor returns the current op's plain text, with the groups of hit filled in.
func (w *writer) plainFor(hit doc.Hit) (string, error) {
	if w.pattern == nil {
		return w.op.Plain, nil
	}
	size := 0
	text := groupReference.ReplaceAllStringFunc(w.op.Plain, func(reference string) string {
		if reference == "$$" || size > w.Policy.Limits.ContentBytes {
			return "$"
		}
		group := hit.Group(groupIndex(w.pattern, reference))
		size += len(group)
		return group
	})
	w.expanded += len(text)
	switch {
	case size > w.Policy.Limits.ContentBytes, w.expanded > w.Policy.Limits.DocumentBytes:
		return "", Errorf(ErrRejected, "with its groups filled in, the content is past the size limit")
	case strings.Contains(text, doc.Placeholder):
		return "", Errorf(ErrPreserved, "a group holds an image, a line break or markup, which plain cannot repeat")
	}
	return text, nil
}

// expand gives the current op its content for p, if that depends on what has matched.
// Where a replacement comes to nothing, the op deletes.
func (w *writer) expand(p place) error {
	if w.pattern == nil || w.op.Plain == "" {
		return nil
	}
	text, err := w.plainFor(p.hit)
	w.op.Content = w.Policy.Text(text)
	clear(w.content)
	switch {
	case w.op.Kind == Insert:
	case text == "":
		w.op.Kind = Delete
	default:
		w.op.Kind = Replace
	}
	return err
}

var blankLines = regexp.MustCompile(`\n(?:[ \t]*\n)+`)

// withLines returns plain text for a place where line ends would collapse. A blank line
// starts a paragraph, and any other line end is a line break.
func (w *writer) withLines(plain sanitize.Content) sanitize.Content {
	text := strings.Trim(html.UnescapeString(plain.HTML()), "\n")
	if plain.Err() != nil || !strings.Contains(text, "\n") {
		return plain
	}
	markup := blankLines.ReplaceAllString(html.EscapeString(text), "</p><p>")
	return w.Policy.HTML("<p>" + strings.ReplaceAll(markup, "\n", "<br>") + "</p>")
}
