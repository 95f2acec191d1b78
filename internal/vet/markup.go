package vet

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/stet-engine/stet/internal/css"
	"github.com/stet-engine/stet/internal/fields"
)

// Markup vets the step from one version of an HTML file to another, since a file
// has more than its document shows, such as its head. What comes must be allowed.
// So must an element that goes, because to take one away can wake what it held back.
// The error wraps an [*Error].
func (v *Vetter) Markup(old, now string) error {
	if bytes.Equal(withoutText(old), withoutText(now)) { // as after most edits, and far quicker to tell
		return nil
	}
	old, now = fields.PageShape(old, v.policy), fields.PageShape(now, v.policy)
	had, left := tags(old), map[tag]int{}
	for _, t := range had {
		left[t]++
	}
	for _, t := range tags(now) {
		left[t]--
		if left[t] < 0 && !v.allowsTag(t) {
			return fmt.Errorf("it brings in %w", t.refusal())
		}
	}
	for _, t := range had {
		if left[t] > 0 && !v.policy.AllowsElement(t.element) {
			return fmt.Errorf("it takes out %w", t.refusal())
		}
	}
	return nil
}

// A tag is an element, one of its attributes, or one declaration of its style.
type tag struct {
	element, name, value string
}

func (t tag) refusal() error {
	return &Error{Markup: strings.TrimSpace(t.element + " " + t.name + " " + t.value)}
}

func (v *Vetter) allowsTag(t tag) bool {
	switch t.name {
	case "":
		return t.value == "" && v.policy.AllowsElement(t.element)
	case "style":
		property, value, _ := strings.Cut(t.value, ":")
		return v.policy.AllowsStyle(property, value)
	}
	return v.policy.AllowsAttr(t.element, t.name, t.value)
}

// isRawText reports whether a tokenizer sees no tags in the element.
func isRawText(element string) bool {
	return slices.Contains([]string{"script", "style", "title", "textarea", "xmp", "iframe", "noembed", "noframes", "noscript", "plaintext"}, element)
}

// withoutText returns the source of all that [tags] lists.
func withoutText(source string) (markup []byte) {
	inRawText := false
	for z := html.NewTokenizer(strings.NewReader(source)); ; {
		kind := z.Next()
		if kind != html.TextToken || inRawText {
			markup = append(markup, z.Raw()...)
		}
		switch kind {
		case html.ErrorToken:
			return markup
		case html.EndTagToken:
			inRawText = false
		case html.StartTagToken, html.SelfClosingTagToken:
			name, _ := z.TagName()
			inRawText = isRawText(string(name))
		}
	}
}

// tags lists the markup in HTML.
func tags(source string) (list []tag) {
	open := "" // the element that started last
	for z := html.NewTokenizer(strings.NewReader(source)); z.Next() != html.ErrorToken; {
		t := z.Token()
		switch t.Type {
		case html.EndTagToken:
			open = ""
		case html.TextToken:
			if isRawText(open) {
				list = append(list, tag{element: open, value: t.Data})
			}
		case html.StartTagToken, html.SelfClosingTagToken:
			open = t.Data
			list = appendStartTag(list, t)
		default:
			list = append(list, tag{element: t.String()})
		}
	}
	return list
}

func appendStartTag(list []tag, t html.Token) []tag {
	list = append(list, tag{element: t.Data})
	for _, a := range t.Attr {
		if a.Key != "style" {
			list = append(list, tag{t.Data, a.Key, strings.TrimSpace(a.Val)})
			continue
		}
		for _, d := range css.Parse(a.Val) {
			list = append(list, tag{t.Data, a.Key, d.Name + ":" + d.Value})
		}
	}
	return list
}
