package page

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/net/html"
)

// Vue and AngularJS can take a page itself for their template. They read its text
// after the browser has decoded it, so "&#123;{ 7*7 }}" runs just as "{{ 7*7 }}"
// does. In such a page, a written brace is parted from the next by a comment.

// inertBrace reads as "{", and opens no template tag.
const inertBrace = "{<!---->"

var (
	clientAttribute = regexp.MustCompile(`\s(?:(?:data-|x-)?ng[-:](?:app|controller|model|repeat|bind|cloak|if|show|click|init)|` +
		`v-(?:if|for|show|model|bind|on|cloak|pre|text|html))\b`)
	clientLibrary = regexp.MustCompile(`(?i)\bsrc\s*=[^>]*\b(?:vue|angular(?:js)?)\b`)
	clientScript  = regexp.MustCompile(`new Vue\b|Vue\.createApp|\bfrom\s*['"][^'"]*\bvue\b|angular\.(?:module|bootstrap)\b`)
)

// showsClientTemplate reports whether k, a start tag or raw text of src, is a sign of Vue or AngularJS.
func showsClientTemplate(src string, k *token) bool {
	raw := k.in(src)
	has := func(s string) bool { return strings.Contains(raw, s) } // quicker than a pattern
	switch {
	case k.kind == rawToken:
		return (has("Vue") || has("vue") || has("angular")) && clientScript.MatchString(raw)
	case k.name == "script":
		return clientLibrary.MatchString(raw)
	}
	return (has("-") || has(":")) && (has("ng-") || has("ng:") || has("v-")) && clientAttribute.MatchString(raw)
}

var errClientTemplate = errors.New(`however "{{" is spelled there, Vue or AngularJS would run what follows it`)

// checkClientTemplate returns an error if Vue or AngularJS reads the file, and would
// find an expression in text that the file does not have.
func (s *Source) checkClientTemplate(text string) error {
	if !s.clientTemplate {
		return nil
	}
	had := expressions(s.src)
	for e := range expressions(text) {
		if !had[e] {
			return errClientTemplate
		}
	}
	return nil
}

// expressions returns what follows each "{{" in the decoded text and attributes of
// src, up to "}}" or else the end of that text.
func expressions(src string) set {
	found := set{}
	add := func(text string) {
		for _, rest := range strings.Split(text, "{{")[1:] {
			expression, _, closed := strings.Cut(rest, "}}")
			found[fmt.Sprint(closed, strings.Fields(expression))] = true
		}
	}
	z := html.NewTokenizer(strings.NewReader(src))
	for z.Next() != html.ErrorToken {
		t := z.Token()
		if t.Type == html.TextToken {
			add(t.Data)
		}
		for _, a := range t.Attr {
			add(a.Val)
		}
	}
	return found
}
