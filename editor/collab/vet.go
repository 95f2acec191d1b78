package collab

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/htmldoc"
	"github.com/stet-engine/stet/internal/css"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/mapping"
	"github.com/stet-engine/stet/sanitize"
	"github.com/stet-engine/stet/transform"
	"golang.org/x/net/html"
)

// A vetter holds clients' steps to the sanitizer's policy. It judges attributes
// as they stand in the JSON, since that is what other clients will render.
//
// A person may do two things that an agent may not: use the toolbar's styles,
// and write any value that the host has ever had in the document. Splitting a
// block, dragging one and undoing a deletion all do the second.
type vetter struct {
	policy  sanitize.Policy
	trusted *sync.Map // of digest
}

func newVetter(policy sanitize.Policy) vetter { return vetter{policy, new(sync.Map)} }

// digest identifies the value of one attribute of a type.
func digest(owner, name string, value any) [sha256.Size]byte {
	return sha256.Sum256(doc.AppendValue([]byte(owner+"\x00"+name+"\x00"), value))
}

// eachAttr calls f for the attributes of n and its marks, carried ones singly.
// shell is a node that shows only their owner.
func eachAttr(n *doc.Node, f func(shell *doc.Node, owner, name string, value any) error) error {
	visit := func(shell *doc.Node, owner, carried string, attrs doc.Attrs) error {
		for name, value := range attrs.All() {
			if name == carried && value != nil {
				object, ok := value.(doc.Attrs)
				if !ok {
					return fmt.Errorf("%w: %s of %s is not an object", ErrUnsafe, name, owner)
				}
				for name, value := range object.All() {
					if err := f(shell, owner, carriedPrefix+name, value); err != nil {
						return err
					}
				}
			} else if err := f(shell, owner, name, value); err != nil {
				return err
			}
		}
		return nil
	}
	for m := range n.Marks().All() {
		if err := visit(n.Schema().Text("x", doc.NewMarkSet(m)), m.Type().Name(), m.Type().Spec().Carried, m.Attrs()); err != nil {
			return err
		}
	}
	return visit(n, n.Type().Name(), n.Type().Spec().Carried, n.Attrs())
}

const carriedPrefix = "carried:"

// trust notes the attribute values in content that came from the host.
func (v vetter) trust(f doc.Fragment) {
	f.Walk(0, f.Size(), func(n *doc.Node, _ int, _ *doc.Node, _ int) bool {
		return nil == eachAttr(n, func(_ *doc.Node, owner, name string, value any) error {
			if value != nil {
				v.trusted.Store(digest(owner, name, value), true)
			}
			return nil
		})
	})
}

// contentOf returns the nodes that step inserts.
func contentOf(step transform.Step) doc.Fragment {
	switch s := step.(type) {
	case transform.ReplaceStep:
		return s.Slice.Content
	case transform.ReplaceAroundStep:
		return s.Slice.Content
	}
	return doc.Fragment{}
}

// step vets a step, given the document after it.
func (v vetter) step(step transform.Step, after *doc.Node) error {
	marked := func(m doc.Mark) error { return eachAttr(after.Schema().Text("x", doc.NewMarkSet(m)), v.attr) }
	switch s := step.(type) {
	case transform.AddMarkStep:
		return marked(s.Mark)
	case transform.AddNodeMarkStep:
		return marked(s.Mark)
	case transform.AttrStep:
		return eachAttr(after.NodeAt(s.Pos), v.attr)
	case transform.DocAttrStep:
		return v.attr(after, after.Type().Name(), s.Attr, s.Value)
	case transform.MarkSetStep:
		for _, part := range s.Steps {
			if err := v.step(part, after); err != nil {
				return err
			}
		}
	}
	var err error
	f := contentOf(step)
	f.Walk(0, f.Size(), func(n *doc.Node, _ int, _ *doc.Node, _ int) bool {
		if err == nil {
			err = eachAttr(n, v.attr)
		}
		return err == nil
	})
	if spans := step.StepMap().Spans(); err == nil && f.Len() > 0 && len(spans) > 0 {
		last := spans[len(spans)-1]
		end := step.StepMap().Pos(last.Start+last.OldSize, mapping.After)
		err = limit.Check("nesting", deepest(after.Content(), spans[0].Start, end), v.policy.Limits.Nesting)
	}
	return err
}

// deepest returns how many nodes nest, at most, in a range of f.
func deepest(f doc.Fragment, from, to int) int {
	most := 0
	for pos, n := range f.From(from) {
		if pos >= to {
			break
		}
		if !n.Type().IsLeaf() {
			most = max(most, 1+deepest(n.Content(), from-pos-1, to-pos-1))
		}
	}
	return most
}

func (v vetter) attr(shell *doc.Node, owner, name string, value any) error {
	if _, ok := v.trusted.Load(digest(owner, name, value)); ok || v.allows(shell, name, value) {
		return nil
	}
	return fmt.Errorf("%w: the policy does not allow this %s on %s", ErrUnsafe, strings.TrimPrefix(name, carriedPrefix), owner)
}

func (v vetter) allows(shell *doc.Node, name string, value any) bool {
	name, carried := strings.CutPrefix(name, carriedPrefix)
	text, isText := value.(string)
	switch list, isList := value.([]any); {
	case shell.Type().Keep() != "":
		return value == nil
	case name == "style" && isText:
		return toolbarStyle(text)
	case carried:
		return isText && v.policy.AllowsAttr(elementOf(shell), name, text)
	case isList:
		return !slices.ContainsFunc(list, func(item any) bool { return !v.allows(shell, name, item) })
	case !isText:
		_, isObject := value.(doc.Attrs)
		return !isObject && (value == nil || !isURL(name))
	case isURL(name), name == "allow":
		return v.policy.AllowsAttr(elementOf(shell), name, text)
	case name == "tag":
		return v.policy.AllowsAttr(text, "dir", "ltr")
	case name == "caption", name == "colgroup", name == "furniture":
		parent := elementOf(shell)
		clean := v.policy.HTML("<" + parent + ">" + text + "</" + parent + ">")
		return clean.Err() == nil && len(clean.Removed()) == 0
	}
	// Any other text may end up as the value of a style.
	return slices.Contains([]string{"alt", "title", "summary", "abbr"}, name) || plainValue(text)
}

func isURL(name string) bool { return slices.Contains([]string{"href", "src", "poster", "cite"}, name) }

// elementOf returns the name of the element that stands for n.
func elementOf(n *doc.Node) string {
	if !n.IsText() {
		n = n.WithMarks(doc.MarkSet{}).WithContent(doc.Fragment{})
	}
	z := html.NewTokenizer(strings.NewReader(htmldoc.RenderFragment(doc.NewFragment(n))))
	z.Next()
	name, _ := z.TagName()
	return string(name)
}

// plainValue reports whether text, as a CSS value, ends no declaration and loads nothing.
func plainValue(text string) bool {
	for _, colour := range []string{"rgb(", "rgba(", "hsl(", "hsla("} {
		text = strings.ReplaceAll(text, colour, "")
	}
	return !strings.ContainsAny(text, `;\<>{}(`)
}

// toolbarStyle reports whether style says only what an editor's toolbar can.
func toolbarStyle(style string) bool {
	for _, d := range css.Parse(style) {
		allowed := []string{"text-align", "vertical-align", "color", "background-color", "font-family", "font-size", "line-height", "width", "height", "padding", "padding-inline-start", "list-style-type"}
		if !slices.Contains(allowed, d.Name) || !plainValue(d.Value) {
			return false
		}
	}
	return true
}
