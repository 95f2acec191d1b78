package markdown

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
)

// A spelling says how a dialect's renderer lets a character be written as text:
// with a backslash where it takes one for that character, and else with a
// character reference. The zero value of each field is what CommonMark says.
// spellings.go has one for each dialect.
type spelling struct {
	noBackslash string // the punctuation for which it takes none

	// dollarNeedsMath says that "\$" is an escape only on a site that has math.
	dollarNeedsMath bool

	valuesTakeNoBackslash bool     // in an address, a title or alt text
	referencedInValues    string   // what is always a reference there
	altLosesEscapes       bool     // an escaped character vanishes from alt text
	altHazards            []hazard // those of alt text alone

	noBackslashBreak bool // a backslash at the end of a line is no hard break
	trimsCode        bool // spaces at the edges of a code span are dropped
	closesVoidTags   bool // "<br>" is an error
	autolinks        autolinks

	// htmlHazards are those in the text of a block of raw HTML, if Markdown is read there.
	htmlHazards []hazard

	// templates says when Liquid or Jinja runs over a file, code included.
	templates templating
	jinja     bool // it may be Jinja, which also has comments

	// topLevelFences says that fenced code in a container may need a plugin.
	topLevelFences bool
	fenceOptions   bool // a plugin reads options such as title="a" after a fence

	// nestBy is how far a new sublist is indented if the file has no example, or 0
	// for just as far as its item's text.
	nestBy int

	// configure, if set, adapts a copy to the text of a site's config file.
	configure func(sp *spelling, config string)

	// rule has the hazards and bans of the renderer itself, apart from its extensions.
	rule escapeRule
}

// autolinks says which addresses can be written as "<href>".
type autolinks uint8

const (
	anyAutolinks autolinks = iota
	webAutolinks           // only those of the web and of mail
	noAutolinks
)

type templating uint8

const (
	neverTemplated templating = iota
	mayBeTemplated            // if the file has front matter or a template tag
	alwaysTemplated
)

func (sp *spelling) takesBackslash(r rune) bool {
	return isASCIIPunct(r) && !strings.ContainsRune(sp.noBackslash, r)
}

func characterReference(r rune) string {
	switch r {
	case '<':
		return "&lt;"
	case '>':
		return "&gt;"
	case '&':
		return "&amp;"
	case '"':
		return "&quot;"
	}
	return fmt.Sprintf("&#%d;", r)
}

func (sp *spelling) breakTag() string {
	if sp.closesVoidTags {
		return "<br />"
	}
	return "<br>"
}

// takesAutolink reports whether href can be written in angle brackets.
func (sp *spelling) takesAutolink(href string) bool {
	scheme, _, _ := strings.Cut(href, ":")
	isWeb := slices.Contains([]string{"http", "https", "mailto"}, scheme)
	return sp.autolinks == anyAutolinks || sp.autolinks == webAutolinks && isWeb
}

// A fileSpelling is the spelling for one file: that of its dialect, with the rules
// of its extensions, and with what the file shows of its site.
type fileSpelling struct {
	spelling
	rawHazards, proseHazards []hazard
	bans                     []ban
	knowsRaw                 bool // "{% raw %}" turns template tags off
}

func newFileSpelling(sp spelling) *fileSpelling {
	f := &fileSpelling{spelling: sp}
	f.add(everyRenderer)
	f.add(sp.rule)
	return f
}

func (f *fileSpelling) add(rule escapeRule) {
	for _, h := range rule.hazards {
		if h.raw {
			f.rawHazards = append(f.rawHazards, h)
		} else {
			f.proseHazards = append(f.proseHazards, h)
		}
	}
	f.bans = append(f.bans, rule.bans...)
}

func (w *writer) spelling() *fileSpelling { return w.habits.spelling }

// fileSpelling returns the spelling for text that is written into t.
func (t *tree) fileSpelling() *fileSpelling {
	d := t.dialect
	if d == unknownDialect && t.mdx {
		d, _ = LookupDialect("mdx")
	}
	f := newFileSpelling(d.spelling)
	if d == unknownDialect {
		f.addGuesses(t)
	} else {
		for _, e := range d.extensions {
			f.add(e.escape)
		}
	}
	if f.templates == alwaysTemplated || f.templates == mayBeTemplated && t.templated {
		f.knowsRaw = true
		if !t.optsOutOfLiquid() {
			f.add(templatesInCode)
		}
		if f.jinja {
			f.add(jinjaInCode)
		}
	}
	if f.dollarNeedsMath && !t.hasMath() {
		f.noBackslash += "$"
	}
	if f.topLevelFences && !t.hasBlock(isNestedFence) {
		f.add(fencesAsProse)
	}
	return f
}

// addGuesses adds the rules for a file whose dialect is unknown: those for all
// that is active in any dialect, and those of a site that the file hints at.
func (f *fileSpelling) addGuesses(t *tree) {
	seen := map[*extension]bool{}
	for _, d := range dialects {
		for _, e := range d.extensions {
			if (e.active || e == attributeSuffixes) && !seen[e] {
				f.add(e.escape)
			}
			seen[e] = true
		}
	}
	if t.frontMatter() != "" {
		f.add(kramdownTables)
	}
	if strings.Contains(t.text, "%%") || strings.Contains(t.text, "[[") {
		f.add(percentComments.escape)
	}
}

// exportSpelling returns the spelling for [Render], whose result has no site.
func (t *tree) exportSpelling() *fileSpelling {
	if t.mdx {
		return t.fileSpelling()
	}
	return newFileSpelling(githubSpelling)
}

// frontMatter returns the source of the front matter of t, or "".
func (t *tree) frontMatter() string {
	if len(t.root.kids) == 0 || !is(t.root.kids[0].node, frontMatter) {
		return ""
	}
	return t.root.kids[0].node.Source()
}

func (t *tree) optsOutOfLiquid() bool {
	return strings.Contains(t.frontMatter(), "render_with_liquid: false")
}

func (t *tree) hasBlock(is func(*block) bool) (found bool) {
	t.root.walk(func(b *block) { found = found || is(b) })
	return found
}

func (t *tree) hasMath() (found bool) {
	if !strings.Contains(t.text, "$") {
		return false
	}
	root := t.root.node
	root.Walk(0, root.Content().Size(), func(n *doc.Node, _ int, _ *doc.Node, _ int) bool {
		found = found || strings.HasPrefix(n.Source(), "$")
		return !found
	})
	return found
}
