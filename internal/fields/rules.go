package fields

// A field ends up where stet cannot see. A theme puts a title into a page unescaped, or
// reads it as Markdown, and a component does as it likes with a prop. No escape is right
// for all of those, so a value with markup is refused. One that has markup already is the
// owner's.

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/stet-engine/stet/doc/format"
	"github.com/stet-engine/stet/internal/template"
	"github.com/stet-engine/stet/internal/weburl"
	"github.com/stet-engine/stet/sanitize"
)

// descriptiveKeys are those of front matter that describe a page, and steer no build.
var descriptiveKeys = strings.Fields(`title subtitle linktitle shorttitle short_title nav_title sidebar_label tagline
	description summary excerpt abstract intro keywords tags category categories series author authors
	date lastmod updated last_modified_at publishdate pubdate draft`)

func isDescriptive(key string) bool { return slices.Contains(descriptiveKeys, strings.ToLower(key)) }

// AllowsKey reports whether an agent may write the meta with a key.
func AllowsKey(key string, policy sanitize.Policy) bool {
	listed := func(own string) bool { return own == "*" || strings.EqualFold(own, key) }
	return isDescriptive(key) || slices.ContainsFunc(policy.MetaKeys, listed)
}

var (
	markup = regexp.MustCompile(`(?i)` + strings.Join([]string{
		`<[a-z/!?%<-]`, `<$`, // a tag, or an include
		`[{}]`,                    // a template tag, an expression, a role or an attribute list
		`\][(\[:]`, `\[\[`, `!\[`, // a link or an image
		"`(?:r\\s|\\$?=)",               // code that R Markdown or Dataview runs
		`[\x00-\x08\x0b-\x1f\x7f-\x9f]`, // a control
		// The way out of an attribute that a theme has not escaped.
		`"\s*/?>`, `(?s:["'].*\b(?:on[a-z]+|style|href|src|srcdoc|action|formaction|http-equiv)\s*=)`,
	}, "|"))
	// hiddenMarkup matches what a theme may decode, and a path that leaves its folder.
	hiddenMarkup = regexp.MustCompile(`&#?\w+;|(?:^|[/\\])\.\.(?:[/\\]|$)`)
	// blockStart matches a line of a value in the body that Markdown may take for syntax.
	blockStart      = regexp.MustCompile(`\n[ \t]*(?:[^\pL\pN \t("']|import\b|export\b)`)
	markupInAddress = regexp.MustCompile(`[<>{}"\x00-\x1f\x7f]|^\[|\]\(`) // Pandoc reads a link in a definition
	word            = regexp.MustCompile(`^[a-z]+$`)
)

// Check returns why an agent may not give f a value, or nil.
func Check(f format.Field, value string, policy sanitize.Policy) error {
	found := ""
	switch {
	case !utf8.ValidString(value):
		return errors.New("it is not UTF-8")
	case f.Kind == format.Box && !word.MatchString(value):
		return errors.New("it must be one word")
	case f.Kind == format.Link && !policy.AllowsAttr("a", "href", value),
		f.Kind == format.Image && !policy.AllowsAttr("img", "src", value),
		f.Meta && !isDescriptive(f.Name) && isScript(value): // a theme may link to it
		return fmt.Errorf("the policy does not allow the address %.60q", value)
	case isAddress(f.Kind):
		found = markupInAddress.FindString(value)
	case f.Meta:
		found = cmp.Or(markup.FindString(value), hiddenMarkup.FindString(value))
	default:
		found = cmp.Or(markup.FindString(value), hiddenMarkup.FindString(value), blockStart.FindString(value))
	}
	for tag := range template.All(value) {
		found = tag
	}
	if found != "" {
		return fmt.Errorf("%s takes no markup, and %.60q has %.20q", f.Name, value, found)
	}
	return nil
}

func isScript(address string) bool {
	scheme := weburl.Scheme(address)
	return scheme == "javascript" || scheme == "vbscript" || scheme == "data" && strings.Contains(address, ",")
}

// CheckMeta is like [Check] for the value of a key, which may be a list or nil.
func CheckMeta(key string, value any, policy sanitize.Policy) error {
	if !keyName.MatchString(key) {
		return errors.New("a key has only letters, digits, spaces, - and _")
	}
	items, isList := value.([]any)
	if !isList && value != nil {
		items = []any{value}
	}
	for _, item := range items {
		switch item := item.(type) {
		case bool, float64:
		case string:
			if err := Check(format.Field{Name: key, Meta: true}, item, policy); err != nil {
				return err
			}
		default:
			return errors.New("a value is text, a number, true, false, or a list of those")
		}
	}
	return nil
}

var keyName = regexp.MustCompile(`^[\pL\pN_](?:[\pL\pN\pM _-]{0,62}[\pL\pN\pM_])?$`)

// writable reports whether an agent may change f.
func writable(f format.Field, policy sanitize.Policy) bool {
	return (!f.Meta || AllowsKey(f.Name, policy)) && Check(f, f.Value, policy) == nil
}
