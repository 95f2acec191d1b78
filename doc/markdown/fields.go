package markdown

// This file is the format's [format.Notation]: it finds the fields in preserved source.

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/format"
	"github.com/stet-engine/stet/internal/frontmatter"
	"github.com/stet-engine/stet/internal/tagfield"
)

func (fileFormat) Fields(typeName string, attrs doc.Attrs) (string, []format.Field) {
	attr := "source"
	for _, name := range [...]string{"html", "open", "callout"} {
		if attrs.String(name) != "" {
			attr = name
		}
	}
	source, syntax := attrs.String(attr), attrs.String("syntax")
	switch {
	case source == "", typeName == openingTag && syntax == "": // the latter belongs to raw HTML
		return attr, nil
	case typeName == frontMatter:
		return attr, frontmatter.Fields(source)
	case typeName == linkDefinition:
		return attr, definitionFields(source)
	case syntax == wikilinks.name, typeName == "span":
		return attr, wikilinkFields(source)
	case syntax == shortcodes.name:
		return attr, shortcodeFields(source)
	case syntax == jsx.name && source[0] == '<':
		return attr, componentFields(source)
	case attr == "html", source[0] == '<' && typeName == container:
		return attr, tagfield.HTML(source)
	case attr == "callout", typeName == container:
		return attr, boxFields(source)
	}
	return attr, nil
}

func componentFields(source string) []format.Field {
	b := newBudget(source, unlimited)
	return tagfield.JSX(source, func(s string) (n int) {
		var err error
		defer catch(&err) // past the budget, it counts as not closed
		return expressionLen(s, b)
	})
}

func verbatimValue(value string) string { return value }

// wikilinkTarget matches a wikilink up to its alias or its end.
var wikilinkTarget = regexp.MustCompile("^!?\\[\\[([^\\[\\]|\\\\\n`]+)(?:\\\\?\\||\\]\\]$)")

func wikilinkFields(source string) []format.Field {
	at := wikilinkTarget.FindStringSubmatchIndex(source)
	if at == nil {
		return nil
	}
	f := format.Field{Kind: format.Link, Name: "wikilink", Value: source[at[2]:at[3]], From: at[2], To: at[3], Spell: verbatimValue}
	if source[0] == '!' {
		f.Kind, f.Name = format.Image, "embed"
	}
	return []format.Field{f}
}

var (
	// shortcodeStart matches the opening tag of a shortcode, if all its parameters have names.
	shortcodeStart = regexp.MustCompile(`^\{\{[<%]\s*([\w/.-]+)(?:\s+[\w-]+=(?:"[^"\\\n]*"|[\w./-]+))+\s*/?[>%]\}\}`)
	shortcodeParam = regexp.MustCompile(`([\w-]+)="([^"]*)"`)
)

func shortcodeFields(source string) (list []format.Field) {
	tag := shortcodeStart.FindStringSubmatch(source)
	if tag == nil {
		return nil
	}
	for _, at := range shortcodeParam.FindAllStringSubmatchIndex(tag[0], -1) {
		f := format.Field{Name: source[at[2]:at[3]], Value: source[at[4]:at[5]], From: at[4], To: at[5], Spell: verbatimValue}
		switch {
		case tag[1] == "figure" && f.Name == "src":
			f.Kind = format.Image
		case tag[1] == "figure" && f.Name == "link":
			f.Kind = format.Link
		case !slices.Contains(tagfield.ProseProps(), f.Name):
			continue
		}
		list = append(list, f)
	}
	return list
}

// definitionParts matches a link definition, with groups for its label, address and title.
var definitionParts = regexp.MustCompile(`(?m)^[ \t]*\[((?:[^\]\\]|\\.)+)\]:\s*` +
	`(<(?:[^<>\\\n]|\\.)*>|(?:\{\{.*?\}\}|\{%.*?%\}|\S)+)` +
	`(?:\s+("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\((?:[^()\\]|\\.)*\)))?[ \t]*$`)

// valueEscape matches a backslash escape or a character reference.
var valueEscape = regexp.MustCompile(`\\[[:punct:]]|&#?\w+;`)

func unescapeValue(source string) string {
	return valueEscape.ReplaceAllStringFunc(source, func(escape string) string {
		if escape[0] == '\\' {
			return escape[1:]
		}
		return tagfield.Unescape(escape)
	})
}

// withReferences spells value with a character reference, which every renderer takes,
// for each of special.
func withReferences(value, special string) string {
	var out strings.Builder
	for i, r := range value {
		if r < ' ' || r == '\\' || strings.ContainsRune(special, r) || startsSyntax(value, i) {
			out.WriteString(characterReference(r))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

func spellAddress(address string) string {
	if balanced(address, '(', ')') {
		return withReferences(address, `<>" `)
	}
	return withReferences(address, `<>" ()`)
}

func definitionFields(source string) (list []format.Field) {
	for _, at := range definitionParts.FindAllStringSubmatchIndex(source, -1) {
		from, to := at[4], at[5]
		if source[from] == '<' && source[to-1] == '>' {
			from, to = from+1, to-1
		}
		// To Python-Markdown, angle brackets with a space between them are an HTML tag.
		if address := source[from:to]; from == at[4] || !strings.ContainsAny(address, " \t") {
			list = append(list, format.Field{Kind: format.Link, Name: "definition", Value: unescapeValue(address), Shared: true, From: from, To: to, Spell: spellAddress})
		}
		if at[6] >= 0 {
			from, to := at[6]+1, at[7]-1
			quotes := source[from-1:from] + source[to:to+1]
			spell := func(value string) string { return withReferences(value, "<"+quotes) }
			list = append(list, format.Field{Name: "title", Value: unescapeValue(source[from:to]), Shared: true, From: from, To: to, Spell: spell})
		}
	}
	return list
}

var (
	// boxOpening matches the start of an alert or an admonition, up to its type.
	boxOpening = regexp.MustCompile("^(?:\\[!|(?:!!!|\\?\\?\\?\\+?) ?|:{3,}[ \t]*(?:\\{?[ \t]*\\.?callout-|\\{)?|[`~]{3,}[ \t]*\\{|/{3,}[ \t]*)([A-Za-z]+)(?:[^\\w:-]|$)")

	boxes = strings.Fields(alerts + ` abstract attention bug check cite danger details done error example fail failure faq
		help hint info missing question quote seealso success summary tldr todo`)
)

// alerts are GitHub's types of box.
const alerts = "note tip important warning caution"

func boxFields(source string) []format.Field {
	at := boxOpening.FindStringSubmatchIndex(source)
	if at == nil {
		return nil
	}
	old := source[at[2]:at[3]]
	if !slices.Contains(boxes, strings.ToLower(old)) {
		return nil // it may be a tab, or a directive that does more than draw a box
	}
	f := format.Field{Kind: format.Box, Name: "kind", Value: strings.ToLower(old), From: at[2], To: at[3], Spell: verbatimValue}
	if old == strings.ToUpper(old) {
		f.Spell = strings.ToUpper
	}
	return []format.Field{f}
}

func (fileFormat) Vocabulary(dialect string) format.Vocabulary {
	d, _ := LookupDialect(dialect)
	v := format.Vocabulary{Boxes: boxes, FreeMeta: d.orUnknown().freeMeta}
	if own := d.orUnknown().boxes; own != "" {
		v.Boxes = strings.Fields(own)
	}
	v.Boxes = slices.Clone(v.Boxes)
	return v
}

func (fileFormat) MetaType() string { return frontMatter }

func (fileFormat) Meta(source string) []format.Entry { return frontmatter.Entries(source) }

func (fileFormat) SetMeta(source, key string, value any) (string, error) {
	return frontmatter.Set(cmp.Or(source, frontmatter.Empty), key, value)
}
