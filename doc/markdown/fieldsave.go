package markdown

// This file saves preserved source whose fields have changed.

import (
	"errors"
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/parser"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/diff"
	"github.com/stet-engine/stet/internal/template"
)

// editedLeaf writes c, whose source differs from that of its base. A line that is the
// same is copied, and one that takes the place of another keeps its prefix and its end.
func (w *writer) editedLeaf(c child) {
	b := c.base
	old, now := strings.Split(b.node.Source(), "\n"), strings.Split(c.Source(), "\n")
	next := 0 // the first of old that is not accounted for
	for i, text := range now {
		surplus := len(old) - next - (len(now) - i) // of old lines
		if gone := slices.Index(old[next:next+max(surplus+1, 0)], text); gone > 0 {
			next += gone
		}
		if next == len(old) || surplus < 0 && i > 0 && text != old[next] {
			w.newLine(text)
			continue
		}
		line := min(b.first+next, b.last)
		start := strings.LastIndex(w.line(line), old[next])
		switch {
		case i > 0 && text == old[next]:
			w.copyLine(b.parent, line)
		case start < 0:
			w.newLine(text)
		default:
			w.oldLine(b.parent, line, w.starts[line]+start, text+w.line(line)[start+len(old[next]):], false)
		}
		next++
	}
}

// redefine makes w read links by the definitions in cur, if one of those has changed. A
// link by reference that has changed along with its definition then keeps its bytes.
func (w *writer) redefine(cur *doc.Node) {
	definitionsIn := func(part stretch) (found []*doc.Node) {
		part.walk(cur, func(n *doc.Node) bool {
			if is(n, linkDefinition) {
				found = append(found, n)
			}
			return len(w.definitions) > 0 && !n.Type().InlineContent()
		})
		return found
	}
	isEdited := func(n *doc.Node) bool { return w.matching.blocks[n] == nil }
	if !slices.ContainsFunc(definitionsIn(stretchBetween(w.root.node, cur)), isEdited) {
		return
	}
	var sources []string
	for _, n := range definitionsIn(stretch{}) {
		sources = append(sources, n.Source())
	}
	t, err := parse(newFile(strings.Join(sources, "\n\n")), w.dialect, unlimited)
	if err != nil {
		return // the save then fails its check
	}
	isNew := func(d parser.LinkDefinition) bool { return !w.reader.defines(string(d.Label())) }
	env := w.environment
	env.definitions = slices.Concat(slices.DeleteFunc(t.definitions, isNew), env.definitions) // the first counts
	w.reader = newInlineReader(env, w.reader.budget)
}

// altLike returns source, which spells alt, but with the spelling that the image was has
// around the words that stay. Text that could start a tag keeps all its escapes.
func (s *speller) altLike(was *link, alt, source string) string {
	old, _ := s.alt(was.alt)
	if old == was.text || strings.ContainsAny(alt, "<{") {
		return source
	}
	changes := diff.TextPhrases(was.alt, alt)
	if len(changes) == 1 && changes[0].A1-changes[0].A0 == len(was.alt) { // no word stays
		return source
	}
	merged, _ := diff.Overlay([]byte(old), []byte(source), []byte(was.text))
	tokens := s.reader.read("!["+string(merged)+"](a)", inCell)
	if len(tokens) == 1 && tokens[0].kind == atom && tokens[0].node.Attrs().String("alt") == alt {
		return string(merged)
	}
	return source
}

// checkNewFrontMatter returns an error if saved has gained front matter that would wake
// template tags, since Jekyll runs Liquid only in a file that has some. It also does if the
// file had what a site generator may take for front matter.
func (s *Source) checkNewFrontMatter(saved *tree) error {
	gained := is(saved.root.node.Content().First(), frontMatter) && !is(s.Doc().Content().First(), frontMatter)
	if old := template.FindFrontMatter(s.text); gained && old.Doubtful && old.Len > 0 && strings.Contains(saved.text, s.text[:old.Len]) {
		return errors.New("the file starts with text between lines of dashes, which may be its front matter")
	}
	mayBeLiquid := s.dialect == unknownDialect || s.dialect.has(liquidTags)
	if gained && mayBeLiquid && (strings.Contains(saved.text, "{{") || strings.Contains(saved.text, "{%")) {
		return errors.New("front matter would make Jekyll run the template tags in the file, so only the owner may add it")
	}
	return nil
}
