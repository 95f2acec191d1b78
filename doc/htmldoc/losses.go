package htmldoc

import (
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
)

// losses lists what a reader drops, each thing once.
type losses struct {
	written bool // the HTML is an agent's, and the list has bare names
	list    []string
	seen    map[[2]string]bool
}

func (l *losses) isNew(kind, name string) bool {
	key := [2]string{kind, name}
	if l.seen[key] {
		return false
	}
	if l.seen == nil {
		l.seen = map[[2]string]bool{}
	}
	l.seen[key] = true
	return true
}

func (l *losses) dropElement(tag string) {
	switch {
	case !l.isNew("", tag):
	case l.written:
		l.list = append(l.list, tag)
	default:
		l.list = append(l.list, "the element <"+printable(tag)+">")
	}
}

func (l *losses) dropAttr(tag, name string) {
	if l.written {
		l.dropElement(name)
	} else if l.isNew(tag, name) {
		l.list = append(l.list, "the attribute "+printable(name)+" of <"+printable(tag)+">")
	}
}

// dropAttrs notes the attributes of el, but for those that are kept.
func (l *losses) dropAttrs(el *html.Node, kept ...string) {
	for _, a := range el.Attr {
		if !slices.Contains(kept, a.Key) {
			l.dropAttr(el.Data, a.Key)
		}
	}
}

// dropOther notes a loss that is neither an element nor an attribute.
func (l *losses) dropOther(what string) {
	if !l.written && l.isNew(" ", what) {
		l.list = append(l.list, what)
	}
}

// printable keeps a name from the input from steering a terminal.
func printable(name string) string {
	return strings.Map(func(r rune) rune {
		if r < ' ' || 0x7f <= r && r < 0xa0 {
			return utf8.RuneError
		}
		return r
	}, name)
}
