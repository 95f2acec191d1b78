package joint

// Content moves to another file as nodes, so it passes all the checks of a save there.
// In Markdown two things follow. What it refers to by a label (link definitions,
// footnotes, imports) goes along or is copied. And its lines, which the save has
// written afresh, get their old spelling back, provided that this reads the same.

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/internal/filestate"
	"github.com/stet-engine/stet/internal/ops"
	"github.com/stet-engine/stet/internal/sibling"
	"github.com/stet-engine/stet/mapping"
)

// Carry runs op, a move, from the draft of one part to that of another.
func Carry(from, to *Part, op editor.Op, origin editor.Origin) error {
	source, target := sibling.Of(from.Draft), sibling.Of(to.Draft)
	if source.Format() != target.Format() || from.Draft.Dialect() != to.Draft.Dialect() {
		return ops.Errorf(editor.ErrPosition, "%q has another format or dialect, where the same markup may mean something else; insert the content there, and delete it here", to.ID)
	}
	old, giver := linesOf(from.Draft), source.Current().File
	var load ops.Load
	var spelling []string
	var needed []*doc.Node
	err := source.Carry(origin, op, nil, func(c *ops.Carrier) (err error) {
		if load, err = c.Take(); err != nil {
			return err
		}
		first, end := old.of(load.From)
		spelling = old.lines[first:end]
		needed, err = leave(c, load.Content, strings.Join(spelling, ""), strings.Join(slices.Concat(old.lines[:first], old.lines[end:]), ""))
		return err
	})
	if err != nil {
		return err
	}
	var arrived mapping.Range
	err = target.Carry(origin, op, giver, func(c *ops.Carrier) error {
		lacking, err := lackedBy(c.Doc(), load.Content, needed, path.Dir(from.ID) == path.Dir(to.ID))
		if err != nil {
			return err
		}
		if arrived, err = c.Put(load); err != nil {
			return err
		}
		end := c.Doc().Content().Len()
		return c.Splice(end, end, lacking...)
	})
	if err != nil || !target.Format().Traits().ReadAsSource {
		return err
	}
	if err := respell(to.Draft, arrived, spelling, origin); err != nil {
		return err
	}
	return checkFences(spelling, string(to.Draft.Bytes()))
}

// fenceOptions matches a fence, with a group for what follows if that is more than a language.
var fenceOptions = regexp.MustCompile("^[ \t>]*(?:```+|~~~+)[ \t]*(.*[{=].*)")

// checkFences fails if file lacks the options of a fence in lines. No node holds those, so
// they arrive only if the lines keep their spelling.
func checkFences(lines []string, file string) error {
	for _, line := range lines {
		m := fenceOptions.FindStringSubmatch(strings.TrimSpace(line))
		if m != nil && !strings.Contains(file, m[1]) {
			return ops.Errorf(editor.ErrPosition, "the code block would lose its options %.60q there; move it to a place that is nested as its own is", m[1])
		}
	}
	return nil
}

// fileLines is a file by lines, each with its end.
type fileLines struct {
	lines []string
	size  int // of the document
	line  func(pos int) int
}

func linesOf(e *editor.Editor) fileLines {
	d, _, line := sibling.Of(e).Lines()
	return fileLines{slices.Collect(strings.Lines(string(e.Bytes()))), d.Content().Size(), line}
}

// of returns the indexes of the lines of the blocks in r, without blank ones at the end.
func (f fileLines) of(r mapping.Range) (first, end int) {
	end = len(f.lines)
	first = min(max(f.line(r.From)-1, 0), end)
	if r.To < f.size {
		end = min(max(f.line(r.To)-1, first+1), end)
	}
	for end > first && strings.TrimSpace(f.lines[end-1]) == "" {
		end--
	}
	return first, end
}

// respell puts lines in place of those of r, unless that would change the document.
func respell(e *editor.Editor, r mapping.Range, lines []string, origin editor.Origin) error {
	now := linesOf(e)
	first, end := now.of(r)
	if first == end {
		return nil
	}
	endOf := func(line string) string { return line[len(strings.TrimRight(line, "\r\n")):] }
	bare := make([]string, len(lines))
	for i, line := range lines {
		bare[i] = strings.TrimRight(strings.TrimPrefix(line, "\uFEFF"), "\r\n")
	}
	text := strings.Join(bare, endOf(now.lines[0])) + endOf(now.lines[end-1])
	data := []byte(strings.Join(slices.Replace(now.lines, first, end, text), ""))
	in := sibling.Of(e)
	parsed, err := in.Parse(data)
	if err != nil || !in.Format().Same(parsed.Doc(), e.Doc()) {
		return nil
	}
	return in.Rewrite(origin, func(filestate.Version) (filestate.Version, error) { return filestate.Version{Bytes: data}, nil })
}

var (
	definedLabel = regexp.MustCompile(`(?m)^\s*(\[[^\]]+\]):`)
	importClause = regexp.MustCompile(`(?m)^import\s([^'"]*)from`)
	component    = regexp.MustCompile(`\b[A-Z]\w*`)
)

// labels returns how text refers to what the block n defines, in lower case.
func labels(n *doc.Node) (labels []string) {
	switch n.Type().Name() {
	case "footnote":
		labels = []string{"[^" + n.Attrs().String("label") + "]"}
	case "link_definition":
		for _, m := range definedLabel.FindAllStringSubmatch(n.Source(), -1) {
			labels = append(labels, m[1])
		}
	case "source_block":
		for _, m := range importClause.FindAllStringSubmatch(n.Source(), -1) {
			for _, name := range component.FindAllString(m[1], -1) {
				labels = append(labels, "<"+name)
			}
		}
	}
	for i, label := range labels {
		labels[i] = normalLabel(label)
	}
	return labels
}

func normalLabel(s string) string { return strings.ToLower(strings.Join(strings.Fields(s), " ")) }

// uses reports whether text, which is normal, refers to what n defines.
func uses(text string, n *doc.Node) bool {
	return slices.ContainsFunc(labels(n), func(label string) bool { return strings.Count(text, label) > strings.Count(text, label+":") })
}

// leave settles the definitions of a document from which load was taken, given the
// source of that and of the rest. It returns those that load needs and does not have.
func leave(c *ops.Carrier, load doc.Fragment, gone, rest string) (needed []*doc.Node, err error) {
	gone, rest = normalLabel(gone), normalLabel(rest)
	for i, n := range slices.Backward(c.Doc().Content().Nodes()) {
		if !uses(gone, n) {
			continue
		}
		needed = append(needed, n)
		if n.Type().Name() != "source_block" && !uses(rest, n) && c.Doc().Content().Len() > 1 {
			if err := c.Splice(i, i+1); err != nil {
				return nil, err
			}
		}
	}
	slices.Reverse(needed)
	stay := slices.DeleteFunc(load.Nodes(), func(n *doc.Node) bool { return !uses(rest, n) })
	end := c.Doc().Content().Len()
	return needed, c.Splice(end, end, stay...)
}

// lackedBy returns those of needed that d does not have. It fails if a label would
// come to mean something else, in d or in load.
func lackedBy(d *doc.Node, load doc.Fragment, needed []*doc.Node, sameFolder bool) (lacking []*doc.Node, err error) {
	defined := map[string]*doc.Node{}
	for _, n := range d.Content().All() {
		for _, label := range labels(n) {
			defined[label] = n
		}
	}
	for i, n := range slices.Concat(needed, load.Nodes()) {
		own := labels(n)
		known := slices.DeleteFunc(slices.Clone(own), func(label string) bool { return defined[label] == nil })
		isNeeded, isImport := i < len(needed), n.Type().Name() == "source_block"
		isRelative := strings.Contains(n.Source(), `'.`) || strings.Contains(n.Source(), `".`)
		switch {
		case len(known) == 0 && len(own) > 0 && isImport && isRelative && !sameFolder:
			return nil, ops.Errorf(editor.ErrPreserved, "the content needs an import by a relative path, which would not hold in the other folder")
		case len(known) == 0 && isNeeded:
			lacking = append(lacking, n)
		case len(known) == 0:
		case isImport && isNeeded && len(known) == len(own):
		case n.Type().Name() == "link_definition" && (isNeeded || defined[known[0]].Equal(n)): // a link can do without it
		case !isNeeded || !defined[known[0]].Equal(n):
			return nil, ops.Errorf(editor.ErrPosition, "the other file has a %s of its own", strings.TrimPrefix(known[0], "<"))
		}
	}
	return lacking, nil
}
