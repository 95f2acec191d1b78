package htmldoc

import (
	"cmp"
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/htmldoc/internal/page"
	"github.com/stet-engine/stet/internal/inert"
)

// A rule is a [doc.HTMLRule] that is safe, with its defaults filled in.
type rule struct {
	doc.HTMLRule
	tags     []string // outermost first
	end      string   // their end tags
	declared doc.AttrSpecs
	carried  string
	node     *doc.NodeType // one of these two is set
	mark     *doc.MarkType
}

func nodeRules(t *doc.NodeType) []rule {
	spec := t.Spec()
	specs := spec.HTML
	if len(specs) == 0 {
		specs = roleRules(spec.Role)
		if t.IsTask() && t.Schema().NodeFor(spec.Role) != t { // it shares its tag with a plain list or item
			specs[0].Match = doc.Attrs{}.With("data-type", t.Name())
		}
	}
	if isTiptap(t.Schema()) {
		specs = withUniqueID(specs)
	}
	return compileRules(rule{node: t, declared: spec.Attrs, carried: spec.Carried}, specs)
}

func markRules(t *doc.MarkType) []rule {
	spec := t.Spec()
	specs := spec.HTML
	if len(specs) == 0 {
		specs = roleRules(spec.Role)
	}
	return compileRules(rule{mark: t, declared: spec.Attrs, carried: spec.Carried}, specs)
}

// compileRules returns the usable ones of a type's rules.
func compileRules(base rule, specs []doc.HTMLRule) []rule {
	var rules []rule
	for _, spec := range specs {
		r := base
		r.HTMLRule, r.Attrs = spec, nil
		for tag := range strings.SplitSeq(strings.ToLower(spec.Tag), ">") {
			tag = strings.TrimSpace(tag)
			r.tags, r.end = append(r.tags, tag), "</"+tag+">"+r.end
		}
		for _, a := range spec.Attrs {
			declared, ok := r.spec(a.Name)
			if !ok || a.Style != "" && !inert.Name(strings.TrimLeft(a.Style, "-")) {
				continue
			}
			if a.Class == "" && a.Style == "" {
				a.Attr = strings.ToLower(cmp.Or(a.Attr, a.Name))
			}
			a.Kind = cmp.Or(a.Kind, kindOf(declared))
			r.Attrs = append(r.Attrs, a)
		}
		if !slices.ContainsFunc(r.tags, func(tag string) bool { return !inert.Tag(tag) }) {
			rules = append(rules, r)
		}
	}
	return rules
}

func (r *rule) spec(name string) (doc.AttrSpec, bool) {
	for _, a := range r.declared {
		if a.Name == name {
			return a, true
		}
	}
	return doc.AttrSpec{}, false
}

func kindOf(a doc.AttrSpec) string {
	switch a.Default.(type) {
	case float64, int:
		return "number"
	case bool:
		return "boolean"
	}
	if !strings.Contains(a.Validate, "string") {
		for _, kind := range []string{"number", "boolean"} {
			if strings.Contains(a.Validate, kind) {
				return kind
			}
		}
	}
	return "string"
}

// spellsOut reports whether a boolean in the HTML attribute is "true" or "false".
func spellsOut(attr string) bool {
	return strings.HasPrefix(attr, "data-") || strings.HasPrefix(attr, "aria-")
}

// roleRules returns the rules of a type that has a role and no rules. They name
// every attribute that such a type may have.
func roleRules(role doc.Role) []doc.HTMLRule {
	type attrs = []doc.HTMLAttrRule
	r := doc.HTMLRule{Tag: page.UsualTag(role)}
	var aliases []string
	switch role {
	case doc.Paragraph, doc.Heading:
		r.Attrs = attrs{
			{Name: "dir"}, {Name: "id"},
			{Name: "align", Style: "text-align"}, {Name: "align"},
			{Name: "textAlign", Style: "text-align"}, {Name: "textAlign", Attr: "align"},
			{Name: "lineHeight", Style: "line-height"},
			{Name: "indent", Style: "padding-inline-start", Kind: "indent"},
		}
	case doc.CodeBlock:
		r.Tag = "pre>code"
		r.Attrs = attrs{{Name: "language", Class: "language-", Inner: true}, {Name: "language", Class: "language-"}}
	case doc.OrderedList:
		r.Attrs = attrs{{Name: "start", Kind: "number"}, {Name: "order", Attr: "start", Kind: "number"}, {Name: "type"}}
	case doc.ListItem:
		r.Attrs = attrs{{Name: "checked", Attr: "data-checked", Kind: "boolean"}}
	case doc.Image:
		r.Attrs = attrs{{Name: "src", Required: true}, {Name: "alt"}, {Name: "title"}, {Name: "width"}, {Name: "height"}}
	case doc.TableCell, doc.TableHeader:
		r.Attrs = attrs{
			{Name: "colspan", Kind: "number"}, {Name: "rowspan", Kind: "number"}, {Name: "colwidth", Kind: "numbers"},
			{Name: "align"}, {Name: "align", Style: "text-align"},
		}
	case doc.Link:
		r.Attrs = attrs{{Name: "href", Required: true}, {Name: "title"}, {Name: "target"}, {Name: "rel"}, {Name: "class"}}
	case doc.FontFamily:
		r.Attrs = attrs{{Name: "family", Style: "font-family", Required: true}}
	case doc.FontSize:
		r.Attrs = attrs{{Name: "size", Style: "font-size", Required: true}}
	case doc.Strong:
		aliases = []string{"b"}
	case doc.Emphasis:
		aliases = []string{"i"}
	case doc.Strike:
		aliases = []string{"del", "strike"}
	}
	if role != doc.Paragraph && role != doc.Heading {
		r.Attrs = append(r.Attrs, doc.HTMLAttrRule{Name: "id", Kind: "string"})
	}
	var rules []doc.HTMLRule
	if role == doc.Heading {
		for level := 1; level <= 6; level++ {
			rules = append(rules, doc.HTMLRule{Tag: headingTag(level), Implies: doc.Attrs{}.With("level", level), Attrs: r.Attrs})
		}
	} else if r.Tag != "" {
		rules = append(rules, r)
	}
	for _, tag := range aliases {
		rules = append(rules, doc.HTMLRule{Tag: tag, ReadOnly: true})
	}
	for _, style := range usualStyles(role) {
		rules = append(rules, doc.HTMLRule{Tag: "span", Match: doc.Attrs{}.With("style", style), ReadOnly: true})
	}
	return rules
}

// usualStyles returns the declarations that mean a mark's role on a span.
func usualStyles(role doc.Role) []string {
	switch role {
	case doc.Strong:
		return []string{"font-weight:bold", "font-weight:700"}
	case doc.Emphasis:
		return []string{"font-style:italic"}
	case doc.Underline:
		return []string{"text-decoration:underline"}
	case doc.Strike:
		return []string{"text-decoration:line-through"}
	case doc.Subscript:
		return []string{"vertical-align:sub"}
	case doc.Superscript:
		return []string{"vertical-align:super"}
	}
	return nil
}
