package markdown

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/stet-engine/stet/doc"
	"golang.org/x/text/unicode/norm"
)

// A slugRule is how a renderer makes a heading's id from its text.
type slugRule struct {
	slug     func(text string) string
	joiner   string // before the number that tells equal ids apart; "" if they stay equal
	typesets bool   // it has made dashes and ellipses of the text by then
}

var (
	githubSlugs    = slugRule{slug: githubSlug, joiner: "-"}
	jekyllSlugs    = slugRule{slug: githubSlug, joiner: "-", typesets: true}
	hugoSlugs      = slugRule{slug: hugoSlug, joiner: "-", typesets: true}
	mkdocsSlugs    = slugRule{slug: mkdocsSlug, joiner: "_"}
	mystSlugs      = slugRule{slug: mystSlug, joiner: "-"}
	vitepressSlugs = slugRule{slug: vitepressSlug, joiner: "-"}
	pandocSlugs    = slugRule{slug: pandocSlug, joiner: "-", typesets: true}
	obsidianSlugs  = slugRule{slug: obsidianSlug}
)

var typesetter = strings.NewReplacer("---", "—", "--", "–", "...", "…")

// HeadingText returns the text of a heading as the renderer of d has it when it makes an id.
func (d *Dialect) HeadingText(heading *doc.Node) (text string) {
	for _, n := range heading.Content().All() {
		isCode := false
		for m := range n.Marks().All() {
			isCode = isCode || m.Type().Name() == "code"
		}
		switch {
		case n.Type().Name() == "block_suffix":
			text = strings.TrimSpace(text)
		case n.Type().Name() == "source_inline":
			text += n.Source()
		case d.orUnknown().slugs.typesets && !isCode:
			text += typesetter.Replace(n.Text())
		default:
			text += n.Text()
		}
	}
	return text
}

// HeadingID returns the id that the renderer of d gives a heading with that [Dialect.HeadingText] and no
// id of its own. taken has the ids that the page has so far. With no dialect known, it is GitHub's.
func (d *Dialect) HeadingID(text string, taken map[string]bool) string {
	rule := d.orUnknown().slugs
	if rule.slug == nil {
		rule = githubSlugs
	}
	slug := rule.slug(text)
	id := slug
	for n := 1; rule.joiner != "" && (taken[id] || id == "" && rule.joiner == "_"); n++ {
		id = slug + rule.joiner + strconv.Itoa(n)
	}
	return id
}

// keeping returns text in lower case, with a hyphen for each space, and of the rest only what keep allows.
func keeping(text string, keep func(rune) bool) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ' || r == '-':
			return '-'
		case r == '_' || keep(r):
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

func isLetterOrNumber(r rune) bool { return unicode.In(r, unicode.L, unicode.N) }

// githubSlug is also that of kramdown's GFM parser and of the MDX sites.
func githubSlug(text string) string {
	return keeping(text, func(r rune) bool { return unicode.In(r, unicode.L, unicode.M, unicode.Nd, unicode.Nl, unicode.Pc) })
}

func hugoSlug(text string) string {
	return cmp.Or(keeping(strings.TrimSpace(text), func(r rune) bool { return unicode.In(r, unicode.L, unicode.Nd) }), "heading")
}

func mystSlug(text string) string { return keeping(strings.TrimSpace(text), isLetterOrNumber) }

var hyphensAndSpaces = regexp.MustCompile(`[-\s]+`)

// mkdocsSlug has only ASCII.
func mkdocsSlug(text string) string {
	kept := strings.Map(func(r rune) rune {
		if r <= unicode.MaxASCII && (isLetterOrNumber(r) || strings.ContainsRune("_- \t", r)) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKD.String(text))
	return hyphensAndSpaces.ReplaceAllString(strings.TrimSpace(kept), "-")
}

// vitepressSlug makes a hyphen of punctuation, and keeps all else but accents.
func vitepressSlug(text string) string {
	plain := strings.Map(func(r rune) rune {
		if r < ' ' || '\u0300' <= r && r <= '\u036F' {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(text))
	slug := strings.Join(strings.FieldsFunc(plain, func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune("~`!@#$%^&*()-_+=[]{}|\\;:\"'“”‘’<>,.?/", r)
	}), "-")
	if slug != "" && '0' <= slug[0] && slug[0] <= '9' {
		return "_" + slug
	}
	return slug
}

// pandocSlug starts at the first letter.
func pandocSlug(text string) string {
	kept := strings.Map(func(r rune) rune {
		if isLetterOrNumber(r) || unicode.IsSpace(r) || strings.ContainsRune("_-.", r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
	slug := strings.Join(strings.Fields(kept), "-")
	return cmp.Or(strings.TrimLeftFunc(slug, func(r rune) bool { return !unicode.IsLetter(r) }), "section")
}

// obsidianSlug is the heading's words, without what would end a wikilink.
func obsidianSlug(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune("#|^:%[]\\`<>{}", r)
	}), " ")
}
