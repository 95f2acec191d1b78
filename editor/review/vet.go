package review

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/htmldoc"
	"github.com/stet-engine/stet/internal/filestate"
	"github.com/stet-engine/stet/internal/formats"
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
			if !had[f] && !had[feature{"", f.name, f.value}] && !f.writable(policy) {
				return f.problem("brings in")
			}
		}
	}
	return why
}

func (f feature) writable(policy sanitize.Policy) bool {
	_, known := policy.Elements[f.element]
	return f.name == "style" && commandStyle.MatchString(f.value) || known && (f.name == "" || policy.AllowsAttr(f.element, f.name, f.value))
}

func (f feature) problem(verb string) problem {
	return problem(fmt.Sprintf("it %s markup that no agent may write: %.60q", verb, strings.TrimSpace(f.element+" "+f.name+" "+f.value)))
}

// vetVersion is like vet for the step from one version to another. An HTML file
// has more than its document shows, such as its head, so its tags are compared too.
// There, to take an element away can wake what it held back.
func vetVersion(from, to filestate.Version) problem {
	if why := vet(compare(from.Doc, to.Doc)); why != "" || to.Bytes == nil {
		return why
	}
	f := formats.OfSchema(to.Doc.Schema())
	old, errOld := f.Markup(from.Bytes)
	now, errNow := f.Markup(to.Bytes)
	if errOld != nil || errNow != nil {
		return "its text cannot be decoded"
	}
	had, has, left, policy := tags(old), tags(now), map[feature]int{}, sanitize.Default()
	for _, f := range had {
		left[f]++
	}
	for _, f := range has {
		if left[f]--; left[f] < 0 && !f.writable(policy) {
			return f.problem("brings in")
		}
	}
	for _, f := range had {
		if left[f] > 0 && !(feature{element: f.element}).writable(policy) {
			return f.problem("takes out")
		}
	}
	return ""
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
	return append(list, tags(htmldoc.RenderFragment(withoutKept(content)))...)
}

// rawText matches the elements in which a tokenizer sees no tags.
var rawText = regexp.MustCompile(`^(script|style|title|textarea|xmp|iframe|noembed|noframes|noscript|plaintext)$`)

// tags lists the markup in HTML.
func tags(source string) (list []feature) {
	open := "" // the element that started last
	for z := html.NewTokenizer(strings.NewReader(source)); z.Next() != html.ErrorToken; {
		switch t := z.Token(); t.Type {
		case html.EndTagToken:
			open = ""
		case html.TextToken:
			if rawText.MatchString(open) {
				list = append(list, feature{element: open, value: t.Data})
			}
		case html.StartTagToken, html.SelfClosingTagToken:
			open = t.Data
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
