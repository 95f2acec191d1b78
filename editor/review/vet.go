package review

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/htmldoc"
	"github.com/stet-engine/stet/sanitize"
	"golang.org/x/net/html"
)

// A feature is an element, one of its attributes, or one declaration of its style.
type feature struct {
	element, name, value string
}

// commandStyle matches the declarations that toolbar commands write. With no
// bracket or escape, a value can load nothing.
var commandStyle = regexp.MustCompile(`^(text-align|padding-inline-start|line-height|font-family|font-size):[^()\\]*$`)

// vet checks that a change brings in nothing that an agent could not have written.
// A store can come from anyone, so its content gets no more trust than an agent's.
// What the change replaces, it may keep: the owner's own markup can move.
func vet(edits []edit) problem {
	kept, had := map[string]int{}, map[feature]bool{}
	note := func(content doc.Fragment) {
		for _, f := range features(content) {
			had[f] = true
			if f.name != "" && f.name != "href" && f.name != "src" { // these mean more on some elements
				had[feature{"", f.name, f.value}] = true
			}
		}
	}
	for i, e := range edits {
		each(e.old, func(n *doc.Node) {
			if n.Type().Keep() != "" {
				kept[n.Type().Name()+n.Source()]++
			}
		})
		if !e.inline() {
			note(e.old)
		} else if i == 0 || edits[i-1].start != e.start {
			note(e.parent.Content()) // new words take on the marks around them
		}
	}
	var why problem
	policy := sanitize.Default()
	for _, e := range edits {
		each(e.new, func(n *doc.Node) {
			if key := n.Type().Name() + n.Source(); n.Type().Keep() != "" {
				if kept[key]--; kept[key] < 0 {
					why = problem(fmt.Sprintf("it brings in raw markup, which no agent may write: %.60q", n.Source()))
				}
			}
		})
		for _, f := range features(e.new) {
			_, known := policy.Elements[f.element]
			if had[f] || had[feature{"", f.name, f.value}] || f.name == "style" && commandStyle.MatchString(f.value) ||
				known && (f.name == "" || policy.AllowsAttr(f.element, f.name, f.value)) {
				continue
			}
			return problem(fmt.Sprintf("it brings in markup that no agent may write: %.60q", strings.TrimSpace(f.element+" "+f.name+" "+f.value)))
		}
	}
	return why
}

// features lists the markup of content, preserved leaves aside.
func features(content doc.Fragment) []feature {
	var list []feature
	each(content, func(n *doc.Node) { // a renderer may leave out an unsafe address that a file would hold
		if n.Role() == doc.Image {
			list = append(list, feature{"img", "src", n.Attrs().String("src")})
		}
		for m := range n.Marks().All() {
			if m.Type().Role() == doc.Link {
				list = append(list, feature{"a", "href", m.Attrs().String("href")})
			}
		}
	})
	for z := html.NewTokenizer(strings.NewReader(htmldoc.RenderFragment(withoutKept(content)))); z.Next() != html.ErrorToken; {
		switch t := z.Token(); t.Type {
		case html.TextToken, html.EndTagToken:
		case html.StartTagToken, html.SelfClosingTagToken:
			list = append(list, feature{element: t.Data})
			for _, a := range t.Attr {
				values := []string{a.Val}
				if a.Key == "style" {
					values = slices.DeleteFunc(strings.Split(a.Val, ";"), func(s string) bool { return strings.TrimSpace(s) == "" })
				}
				for _, value := range values {
					list = append(list, feature{t.Data, a.Key, strings.TrimSpace(value)})
				}
			}
		default:
			list = append(list, feature{element: t.String()})
		}
	}
	return list
}

// withoutKept returns content with text in place of each preserved inline leaf,
// so that its marks still show, and with no preserved block.
func withoutKept(content doc.Fragment) doc.Fragment {
	nodes := content.Nodes()
	for i, n := range nodes {
		switch t := n.Type(); {
		case t.Keep() != "" && t.IsInline():
			nodes[i] = n.Schema().Text(" ", n.Marks())
		case t.Keep() != "":
			nodes[i] = nil
		case !t.IsLeaf():
			nodes[i] = n.WithContent(withoutKept(n.Content()))
		}
	}
	return doc.NewFragment(nodes...)
}
