package main

import (
	"maps"
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/internal/formats"
	"github.com/stet-engine/stet/limit"
)

// writingLosses names what text, which is d written in a format, does not hold.
// It reads text back, and compares how often each kind of thing occurs.
func writingLosses(d *doc.Node, format editor.Format, text string, limits limit.Limits) (lost []string) {
	if format == editor.Text {
		return unreadable(d)
	}
	back, _, err := conversion{from: format, schema: d.Schema(), limits: limits}.parse([]byte(text))
	if err != nil {
		return []string{"perhaps more, since the output cannot be read back: " + err.Error()}
	}
	had, kept := census(d), census(back)
	if string(format) != formats.OfSchema(d.Schema()).Name() {
		lost = unwrittenMarkup(d, text)
	}
	for f, n := range had {
		owner := feature{kind: f.kind, name: f.name}
		ownerIsGone := f != owner && kept[owner] == 0
		if kept[f] < n && !ownerIsGone {
			lost = append(lost, f.String())
		}
	}
	slices.Sort(lost)
	return slices.Compact(lost)
}

// unwrittenMarkup names the hidden markup and the raw HTML of d that text, which is in
// another format than its own, does not have. Link definitions live on in their links.
func unwrittenMarkup(d *doc.Node, text string) (lost []string) {
	judged := map[*doc.NodeType]bool{d.Schema().Node("link_definition"): true}
	d.Walk(0, d.Content().Size(), func(n *doc.Node, _ int, _ *doc.Node, _ int) bool {
		t := n.Type()
		mayGo := t.Keep() == doc.Hidden || t.Keep() != "" && t.HasAttr("html")
		if mayGo && !judged[t] && !strings.Contains(text, n.Source()) {
			lost = append(lost, feature{kind: "node", name: t.Name()}.String())
		}
		judged[t] = true // all of one type go the same way
		return true
	})
	return lost
}

// A feature is a type of node or mark, or a value of one of its attributes.
type feature struct {
	kind, name  string
	attr, value string
}

func (f feature) String() string {
	if f.attr != "" {
		return "the attribute " + f.attr + " of " + f.name
	}
	return "the " + f.kind + " " + f.name
}

// census counts the features of d, but for preserved markup. Of marks, which can
// be split and joined, it only notes that they occur.
func census(d *doc.Node) map[feature]int {
	counts := map[feature]int{}
	d.Walk(0, d.Content().Size(), func(n *doc.Node, _ int, _ *doc.Node, _ int) bool {
		if spec := n.Type().Spec(); !n.IsText() && spec.Keep == "" {
			for _, f := range features("node", spec.Name, spec.Attrs, spec.Carried, n.Attrs()) {
				counts[f]++
			}
		}
		for m := range n.Marks().All() {
			spec := m.Type().Spec()
			for _, f := range features("mark", spec.Name, spec.Attrs, spec.Carried, m.Attrs()) {
				counts[f] = 1
			}
		}
		return true
	})
	return counts
}

// features returns a type, and those of its attributes that say something.
func features(kind, name string, declared doc.AttrSpecs, carried string, attrs doc.Attrs) []feature {
	list := []feature{{kind: kind, name: name}}
	add := func(attr string, value any) {
		list = append(list, feature{kind, name, attr, string(doc.AppendValue(nil, value))})
	}
	for attr, value := range attrs.Object(carried).All() {
		add(attr, value)
	}
	for _, spec := range declared {
		value := attrs.Get(spec.Name)
		isDefault := value == nil || value == "" || doc.ValueEqual(value, doc.Attrs{}.With("", spec.Default).Get(""))
		isSpelling := spec.Name == "bare" || spec.Name == "tag" && kind == "mark" // as b is of strong
		if !isDefault && !isSpelling && spec.Name != carried {
			add(spec.Name, value)
		}
	}
	return list
}

// unreadable names the content of d that plain text has no trace of. Formatting
// is not content.
func unreadable(d *doc.Node) []string {
	lost := map[string]bool{}
	d.Walk(0, d.Content().Size(), func(n *doc.Node, _ int, _ *doc.Node, _ int) bool {
		t := n.Type()
		isShown := n.IsText() || n.Role() == doc.HardBreak || n.Role() == doc.HorizontalRule || n.Label() != ""
		if t.IsLeaf() && !isShown && t.Keep() != doc.Hidden {
			lost[feature{kind: "node", name: t.Name()}.String()] = true
		}
		if n.Attrs().Get("checked") != nil {
			lost[feature{name: t.Name(), attr: "checked"}.String()] = true
		}
		return true
	})
	return slices.Sorted(maps.Keys(lost))
}
