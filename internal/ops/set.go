package ops

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/trace"
	"github.com/stet-engine/stet/mapping"
	"github.com/stet-engine/stet/transform"
)

// A setting is an attribute that the set op can change.
type setting struct {
	element string     // for the policy
	roles   []doc.Role // of the nodes that have it, the preferred first
	valid   func(value any) bool
	values  string // the valid ones, in words
}

func settingFor(name string) (setting, bool) {
	text := func(v any) bool { _, ok := v.(string); return ok }
	optional := func(valid func(any) bool) func(any) bool {
		return func(v any) bool { return v == nil || valid(v) }
	}
	number := func(lo, hi float64) func(any) bool {
		return func(v any) bool { f, ok := v.(float64); return ok && f == float64(int(f)) && lo <= f && f <= hi }
	}
	oneOf := func(values ...any) func(any) bool {
		return func(v any) bool { return slices.ContainsFunc(values, func(o any) bool { return doc.ValueEqual(o, v) }) }
	}
	image := []doc.Role{doc.Image}
	s, ok := map[string]setting{
		"src":      {"img", image, text, "text"},
		"alt":      {"img", image, optional(text), "text or null"},
		"title":    {"img", image, optional(text), "text or null"},
		"width":    {"img", image, optional(number(1, 1e5)), "1 to 100000, or null"},
		"height":   {"img", image, optional(number(1, 1e5)), "1 to 100000, or null"},
		"href":     {"a", nil, text, "text"},
		"align":    {"td", []doc.Role{doc.TableCell, doc.TableHeader, doc.Paragraph, doc.Heading}, oneOf(nil, "left", "center", "right", "justify"), "left, center, right, justify or null"},
		"level":    {"", []doc.Role{doc.Heading}, number(1, 6), "1 to 6"},
		"language": {"", []doc.Role{doc.CodeBlock}, optional(isLanguage), "one word or null"},
		"start":    {"ol", []doc.Role{doc.OrderedList}, number(0, 1e9-1), "0 to 999999999"},
		"checked":  {"", []doc.Role{doc.ListItem}, oneOf(nil, true, false), "true, false or null"},
	}[name]
	return s, ok
}

func isLanguage(v any) bool {
	s, _ := v.(string)
	return s != "" && len(s) <= 64 && !slices.ContainsFunc([]byte(s), func(c byte) bool {
		return !('a' <= c|' ' && c|' ' <= 'z' || '0' <= c && c <= '9' || c == '+' || c == '#' || c == '-' || c == '_' || c == '.')
	})
}

func (e *Engine) allowAttr(element, name, value string) error {
	if len(value) > e.Policy.Limits.ContentBytes {
		return Errorf(ErrRejected, "%s is past the content size limit of %d", name, e.Policy.Limits.ContentBytes)
	}
	if !e.Policy.AllowsAttr(element, name, value) {
		return Errorf(ErrRejected, "the policy does not allow this value of %s", name)
	}
	return nil
}

// forImages reports whether an image has all of attrs.
func forImages(attrs doc.Attrs) bool {
	for name := range attrs.All() {
		if s, _ := settingFor(name); s.element != "img" {
			return false
		}
	}
	return true
}

// imagesNamed returns the images that have text as the value of one of attrs.
func imagesNamed(d *doc.Node, text string, attrs ...string) (found []place) {
	d.Walk(0, d.Content().Size(), func(n *doc.Node, pos int, _ *doc.Node, _ int) bool {
		if n.Role() == doc.Image && slices.ContainsFunc(attrs, func(name string) bool { return n.Attrs().String(name) == text }) {
			found = append(found, place{Range: mapping.Range{From: pos, To: pos + n.Size()}, hit: doc.Query{Text: text}.In(text)[0]})
		}
		return true
	})
	return found
}

func (w *writer) set(s span) error {
	if locked(w.tx.Doc(), s.extent()) {
		return ErrLocked
	}
	for name, value := range w.op.Attrs.All() {
		if name == "kind" {
			if err := w.setKind(s, value); err != nil {
				return err
			}
			continue
		}
		setting, ok := settingFor(name)
		if !ok {
			return Errorf(ErrArgument, "attrs.%s cannot be set", name)
		}
		if !setting.valid(value) {
			return Errorf(ErrArgument, "attrs.%s must be %s", name, setting.values)
		}
		if err := checkAddresses(w.tx.Doc(), s.extent(), name); err != nil {
			return err
		}
		nodes := w.carriers(s, setting.roles)
		if name == "align" && len(nodes) > 0 && w.tx.Doc().NodeAt(nodes[0]).Type().AttrFor(name) == "" {
			nodes = w.carriers(s, []doc.Role{doc.Paragraph, doc.Heading}) // its cells have none, but their text may
		}
		_, setsHref := w.op.Attrs.Lookup("href")
		toLink := name == "href" || name == "title" && (setsHref || len(nodes) == 0)
		if toLink {
			setting.element = "a"
		}
		if setting.element != "" && value != nil {
			if err := w.allowAttr(setting.element, name, fmt.Sprint(value)); err != nil {
				return err
			}
		}
		var err error
		if toLink {
			err = w.setLink(s.extent(), name, value)
		} else {
			err = w.setNodes(nodes, name, value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// carriers returns the positions of the nodes with one of roles that s means:
// the outermost inside it, or else the innermost around it. Cells come first.
func (w *writer) carriers(s span, roles []doc.Role) []int {
	if len(roles) > 2 {
		if cells := w.carriers(s, roles[:2]); cells != nil {
			return cells
		}
	}
	var inside, around []int
	r := s.extent()
	w.tx.Doc().Walk(r.From, r.To, func(n *doc.Node, pos int, _ *doc.Node, _ int) bool {
		switch extent := (mapping.Range{From: pos, To: pos + n.Size()}); {
		case !slices.Contains(roles, n.Role()):
		case trace.Within(extent, r):
			inside = append(inside, pos)
			return false
		case trace.Within(r, extent):
			around = []int{pos}
		}
		return true
	})
	if inside != nil {
		return inside
	}
	return around
}

func (w *writer) setNodes(positions []int, name string, value any) error {
	d := w.tx.Doc()
	if len(positions) == 0 {
		return Errorf(ErrArgument, "nothing in or around the target has %s", name)
	}
	first := d.NodeAt(positions[0])
	if len(positions) > 1 && first.Role() == doc.Image {
		return Errorf(ErrAmbiguous, "the target holds %d images; name one by its alt text or address", len(positions))
	}
	if w.isGridPart(first, doc.TableCell) || w.isGridPart(first, doc.TableHeader) {
		positions = columns(d, positions)
	}
	if n, ok := value.(float64); ok && (name == "width" || name == "height") && wantsText(first, name) {
		value = strconv.Itoa(int(n))
	}
	for _, pos := range positions {
		n := d.NodeAt(pos)
		attr := n.Type().AttrFor(name)
		switch {
		case name == "checked" && w.Schema.TaskFor(doc.ListItem) != nil && (attr == "" || value == nil && n.Type().IsTask()):
			return Errorf(ErrRefused, "tasks and plain items are in different lists here; replace the whole list, writing a task as \"- [ ] text\"")
		case attr == "":
			return Errorf(ErrRefused, "this document cannot store %s on %s", name, n.Type().Name())
		}
		if locked(d, mapping.Range{From: pos, To: pos + 1}) {
			return ErrLocked
		}
		if !doc.ValueEqual(n.Attrs().Get(attr), value) {
			if err := w.tx.Step(transform.AttrStep{Pos: pos, Attr: attr, Value: value}); err != nil {
				return fmt.Errorf("%w: %w", ErrArgument, err)
			}
		}
	}
	return nil
}

// wantsText reports whether n holds a size as text, as HTML does, and not as a number.
func wantsText(n *doc.Node, attr string) bool {
	for _, spec := range n.Type().Spec().Attrs {
		if spec.Name == attr && spec.Validate != "" {
			return strings.Contains(spec.Validate, "string")
		}
	}
	return n.Schema().OwnHTML()
}

// columns returns the positions of all cells in the columns of the cells at positions.
func columns(d *doc.Node, positions []int) (all []int) {
	done := map[[2]int]bool{}
	for _, pos := range positions {
		p, err := d.Resolve(pos)
		if err != nil || p.Depth() < 2 {
			continue
		}
		depth := p.Depth() - 1
		start, column := p.Start(depth), p.Index(depth+1)
		if done[[2]int{start, column}] {
			continue
		}
		done[[2]int{start, column}] = true
		for offset, row := range p.Node(depth).Content().From(0) {
			if column < row.Content().Len() {
				all = append(all, start+offset+1+row.Content().Offset(column))
			}
		}
	}
	return all
}

// setLink changes the one link that r touches, along its whole length.
func (w *writer) setLink(r mapping.Range, name string, value any) error {
	d, kind := w.tx.Doc(), w.Schema.MarkFor(doc.Link)
	var links []doc.Mark
	var run mapping.Range
	d.Walk(r.From, r.To, func(n *doc.Node, pos int, parent *doc.Node, i int) bool {
		link, ok := n.Marks().OfType(kind)
		if !ok || pos < run.To {
			return true
		}
		links, run = append(links, link), mapping.Range{From: pos, To: pos}
		siblings := parent.Content()
		for k := i - 1; k >= 0 && siblings.At(k).Marks().Has(link); k-- {
			run.From -= siblings.At(k).Size()
		}
		for k := i; k < siblings.Len() && siblings.At(k).Marks().Has(link); k++ {
			run.To += siblings.At(k).Size()
		}
		return false
	})
	switch {
	case len(links) == 0:
		return Errorf(ErrArgument, "the target has no link or image to set %s on; the link command makes a link", name)
	case len(links) > 1:
		return Errorf(ErrAmbiguous, "the target holds %d links; name one by its text", len(links))
	case !kind.HasAttr(name):
		return Errorf(ErrRefused, "this document cannot store %s on a link", name)
	case locked(d, run):
		return ErrLocked
	}
	link, err := kind.New(links[0].Attrs().With(name, value))
	if err != nil || link.Equal(links[0]) {
		return err
	}
	if err := w.tx.Step(transform.RemoveMarkStep{From: run.From, To: run.To, Mark: links[0]}); err != nil {
		return err
	}
	return w.tx.Step(transform.AddMarkStep{From: run.From, To: run.To, Mark: link})
}
