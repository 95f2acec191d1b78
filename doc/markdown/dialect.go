package markdown

import (
	"slices"
	"sync"

	"github.com/stet-engine/stet/limit"
)

// A Dialect is Markdown as one family of renderers reads it: CommonMark with
// GitHub's tables, tasks, strikethrough and footnotes, a list of syntax
// extensions, and a way to spell text. It is immutable.
//
// A nil *Dialect means that none is known. Syntax that is unmistakable is then
// still read, and written text is active in no renderer.
type Dialect struct {
	name       string
	extensions []*extension // where two could start at one place, the first wins
	spelling   spelling
	slugs      slugRule
	boxes      string // the types of alerts and admonitions that it shows; "" for all
	freeMeta   bool   // no key of front matter steers a build

	compile  sync.Once
	compiled *grammar
}

// Dialects returns all the dialects.
func Dialects() []*Dialect { return slices.Clone(dialects) }

// LookupDialect returns the dialect with a name, such as "mkdocs".
func LookupDialect(name string) (d *Dialect, ok bool) {
	for _, d := range dialects {
		if d.name == name {
			return d, true
		}
	}
	return nil, false
}

// Name returns the name of d, or "" if d is nil.
func (d *Dialect) Name() string { return d.orUnknown().name }

// Open is like the function [Open], for a file that is written in d.
func (d *Dialect) Open(data []byte, lim limit.Limits) (*Source, error) {
	return open(data, lim, func(f *file, lim limit.Limits) (*tree, error) { return parse(f, d.orUnknown(), lim) })
}

func (d *Dialect) orUnknown() *Dialect {
	if d == nil {
		return unknownDialect
	}
	return d
}

func (d *Dialect) grammar() *grammar {
	d.compile.Do(func() { d.compiled = newGrammar(d.extensions, d.name == "") })
	return d.compiled
}

// has reports whether e is among the extensions of d.
func (d *Dialect) has(e *extension) bool { return slices.Contains(d.extensions, e) }
