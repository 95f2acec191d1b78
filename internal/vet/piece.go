package vet

import (
	"iter"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/htmldoc"
	"github.com/stet-engine/stet/internal/css"
	"github.com/stet-engine/stet/internal/fields"
	"github.com/stet-engine/stet/sanitize"
)

// A piece is a part of a node or a mark that is judged alone.
type piece struct {
	owner *owner
	kind  kind
	name  string
	value any
}

type kind int

const (
	element     kind = iota // the owner's type
	modelled                // an attribute that the schema declares
	carried                 // an HTML attribute that the schema only carries
	declaration             // a part of a style
	source                  // markup that goes into a file as it is
	malformed               // carried attributes that are not an object
)

// An owner is a node or a mark.
type owner struct {
	holder  *fields.Holder
	name    string
	attrs   doc.Attrs
	carried string // the attribute that holds the carried ones
	kept    bool
	shell   func() *doc.Node // a node that shows nothing else
	tag     *html.Token      // what startTag found
}

func nodeOwner(n *doc.Node) *owner {
	t := n.Type()
	shell := func() *doc.Node { return n.WithMarks(doc.MarkSet{}).WithContent(doc.Fragment{}) }
	return &owner{holder: fields.NodeHolder(n), name: t.Name(), attrs: n.Attrs(), carried: t.Spec().Carried, kept: t.Keep() != "", shell: shell}
}

func markOwner(m doc.Mark) *owner {
	t := m.Type()
	shell := func() *doc.Node { return t.Schema().Text("x", doc.NewMarkSet(m)) }
	return &owner{holder: fields.MarkHolder(m), name: t.Name(), attrs: m.Attrs(), carried: t.Spec().Carried, shell: shell}
}

// startTag returns the element that stands for o in HTML, or "", and its attributes.
func (o *owner) startTag() (string, []html.Attribute) {
	if o.tag == nil {
		o.tag = new(html.Token)
		z := html.NewTokenizer(strings.NewReader(htmldoc.RenderFragment(doc.NewFragment(o.shell()))))
		if z.Next() != html.TextToken {
			*o.tag = z.Token()
		}
	}
	return o.tag.Data, o.tag.Attr
}

// renders reports whether the element of o has an HTML attribute called name.
func (o *owner) renders(name string) bool {
	_, attrs := o.startTag()
	return slices.ContainsFunc(attrs, func(a html.Attribute) bool { return a.Key == name })
}

// nodes yields the nodes of content, at any depth.
func nodes(content doc.Fragment) iter.Seq[*doc.Node] {
	return func(yield func(*doc.Node) bool) {
		more := true
		content.Walk(0, content.Size(), func(n *doc.Node, _ int, _ *doc.Node, _ int) bool {
			more = more && yield(n)
			return more
		})
	}
}

// piecesOf returns the pieces of n and of its marks.
func piecesOf(n *doc.Node) []piece {
	var owners []*owner
	if !n.IsText() {
		owners = append(owners, nodeOwner(n))
	}
	for m := range n.Marks().All() {
		owners = append(owners, markOwner(m))
	}
	var pieces []piece
	for _, o := range owners {
		for name, value := range o.attrs.All() {
			pieces = append(pieces, o.attrPieces(name, value)...)
		}
		if !o.kept {
			pieces = append(pieces, piece{owner: o, kind: element})
		}
	}
	return pieces
}

// attrPieces returns the pieces of one of o's attributes.
func (o *owner) attrPieces(name string, value any) []piece {
	var pieces []piece
	add := func(kind kind, name string, value any) {
		style, isText := value.(string)
		if name != "style" || !isText {
			pieces = append(pieces, piece{o, kind, name, value})
			return
		}
		for _, d := range css.Parse(style) {
			pieces = append(pieces, piece{o, declaration, d.Name, d.Value})
		}
	}
	object, isObject := value.(doc.Attrs)
	_, isText := value.(string)
	carries := name == o.carried || strings.HasSuffix(name, "Carried")
	switch {
	case value == nil:
	case o.kept, isText && holdsSource(name):
		pieces = append(pieces, piece{o, source, name, value})
	case carries && isObject:
		for name, value := range object.All() {
			if value != nil { // null only keeps the place of a modelled attribute
				add(carried, name, value)
			}
		}
	case carries:
		add(malformed, name, value)
	default:
		add(modelled, name, value)
	}
	return pieces
}

// The names of attributes tell what their text is, in any schema.

// holdsSource is true of the delimiters of Markdown's containers and spans.
func holdsSource(name string) bool {
	return slices.Contains([]string{"open", "tail", "close", "html"}, name)
}

func holdsHTML(name string) bool {
	return name == "caption" || name == "colgroup" || name == "furniture"
}

func holdsProse(name string) bool {
	return slices.Contains([]string{"alt", "title", "summary", "abbr", "label", "id", "mentionSuggestionChar"}, name)
}

func isAddress(name string) bool {
	return slices.Contains([]string{"href", "src", "poster", "cite"}, name)
}

// allows reports whether the policy allows p.
func (v *Vetter) allows(p piece) bool {
	text, isText := p.value.(string)
	switch p.kind {
	case element:
		// An element that no policy knows is the schema's own choice, and so the host's.
		name, _ := p.owner.startTag()
		return v.policy.AllowsElement(name) || !sanitize.Policy{}.AllowsElement(name)
	case modelled:
		return v.allowsModelled(p.owner, p.name, p.value)
	case carried:
		name, _ := p.owner.startTag()
		return isText && v.policy.AllowsAttr(name, p.name, text)
	case declaration:
		return v.policy.AllowsStyle(p.name, text)
	case source:
		return p.owner.holder.IsNewMeta(v.policy)
	}
	return false
}

func (v *Vetter) allowsModelled(o *owner, name string, value any) bool {
	switch value := value.(type) {
	case doc.Attrs:
		return false
	case []any:
		refused := func(item any) bool { return !v.allowsModelled(o, name, item) }
		return !isAddress(name) && name != "style" && !slices.ContainsFunc(value, refused)
	case string:
		return v.allowsText(o, name, value)
	}
	return !isAddress(name)
}

func (v *Vetter) allowsText(o *owner, name, text string) bool {
	if name == "tag" {
		return v.policy.AllowsElement(text)
	}
	tag, _ := o.startTag()
	switch {
	case o.renders(name), isAddress(name), name == "allow":
		return v.policy.AllowsAttr(tag, name, text)
	case holdsHTML(name):
		clean := v.policy.HTML("<" + tag + ">" + text + "</" + tag + ">")
		return clean.Err() == nil && len(clean.Removed()) == 0
	}
	// Any other text may end up as the value of a style.
	return text == "" || holdsProse(name) || v.policy.AllowsStyle("color", text)
}
