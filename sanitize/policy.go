package sanitize

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/microcosm-cc/bluemonday"

	"github.com/stet-engine/stet/internal/inert"
	"github.com/stet-engine/stet/internal/weburl"
	"github.com/stet-engine/stet/limit"
)

// A Policy says what content may hold. It can only narrow [Default]: an
// element, attribute, scheme or embed that Default lacks never passes, whatever
// a Policy lists.
//
// A nil field means its default, so the zero Policy is the default policy. An
// empty field that is not nil allows nothing. Names are in lower case. A Policy
// needs no preparation, and is safe for concurrent use while nobody changes it.
type Policy struct {
	// Elements maps each allowed element to its own attributes.
	Elements map[string][]string

	// Attributes are allowed on every element. Here and in Elements, "data-*"
	// and "aria-*" stand for the harmless attributes with those prefixes.
	Attributes []string

	// Schemes are the schemes that a URL may have. Relative URLs always pass.
	Schemes []string

	// Embeds are the places that an iframe may load from.
	Embeds []Embed

	// MetaKeys are the keys of front matter that may be written besides the descriptive
	// ones, such as title and tags. "*" stands for any. It is the one field that widens.
	MetaKeys []string

	// Limits bounds the size and shape of the input.
	Limits limit.Limits
}

// An Embed is a place that an iframe may load from, over https.
type Embed struct {
	Host string // in lower case; it also matches with "www." before it
	Path string // matches itself and what lies below it; "" matches every path
}

// Default returns the default policy with its lists filled in, as a copy that
// the caller may narrow.
func Default() Policy {
	elements := make(map[string][]string)
	allow := func(names, attributes string) {
		for name := range strings.FieldsSeq(names) {
			elements[name] = append(elements[name], strings.Fields(attributes)...)
		}
	}
	allow(`abbr acronym address article aside b bdi bdo big br cite code dd dfn dl dt em figcaption figure
		footer header hgroup i kbd main mark menu nav pre rb rp rt rtc ruby s samp section small span strike
		strong sub summary sup tt u var wbr`, ``)
	allow(`p div h1 h2 h3 h4 h5 h6 hr caption`, `align`)
	allow(`a`, `href name target rel hreflang type`)
	allow(`blockquote q`, `cite`)
	allow(`del ins`, `cite datetime`)
	allow(`time`, `datetime`)
	allow(`data li`, `value`)
	allow(`ul`, `type`)
	allow(`ol`, `start reversed type`)
	allow(`details`, `open`)
	allow(`table`, `align border cellpadding cellspacing summary width height`)
	allow(`thead tbody tfoot tr td th col colgroup`, `align valign`)
	allow(`col colgroup`, `span width`)
	allow(`tr`, `height`)
	allow(`td th`, `colspan rowspan width height headers scope abbr nowrap`)
	allow(`img`, `src alt width height align border hspace vspace loading decoding`)
	allow(`audio video`, `src controls loop muted preload`)
	allow(`video`, `poster width height playsinline`)
	allow(`source`, `src type media`)
	allow(`track`, `src kind srclang label default`)
	allow(`iframe`, `src width height allow allowfullscreen frameborder loading`)

	p := Policy{
		Elements:   elements,
		Attributes: []string{"class", "id", "title", "lang", "dir", "role", "translate", "data-*", "aria-*"},
		Schemes:    weburl.Schemes(),
	}
	for _, e := range weburl.Embeds() {
		p.Embeds = append(p.Embeds, Embed(e))
	}
	return p
}

// widest is the default policy, which bounds every other. It is never changed.
var widest = sync.OnceValue(Default)

// ariaAttributes is what "aria-*" stands for. It lacks aria-hidden and
// aria-modal, which hide content, and aria-live and aria-owns, which act on the
// page.
var ariaAttributes = strings.Fields(`aria-checked aria-colcount aria-colindex aria-colspan aria-controls
	aria-current aria-describedby aria-description aria-details aria-expanded aria-label aria-labelledby
	aria-level aria-orientation aria-posinset aria-pressed aria-roledescription aria-rowcount aria-rowindex
	aria-rowspan aria-selected aria-setsize aria-sort aria-valuemax aria-valuemin aria-valuenow aria-valuetext`)

// activeData holds the first words, after "data-", of attributes that a
// framework runs or an editor trusts.
var activeData = strings.Fields(`action ajax bind bs cke controller dismiss dojo html hx ko mce method ng on
	openleaf pm remote stet template toggle turbo v wp x`)

// secondCheck is the widest policy as bluemonday enforces it. Its input is
// balanced and already clean, so it changes nothing unless the filter has a
// fault.
var secondCheck = sync.OnceValue(func() *bluemonday.Policy {
	// bluemonday's own URL check would respell URLs.
	safeURL := regexp.MustCompile(`(?i)^[\x00- ]*(?:(?:` + strings.Join(spacedSchemes(), "|") +
		`):|[a-z][a-z0-9+.\t\n\r-]*(?:[^a-z0-9+.\t\n\r:-]|(?-i:[^\x00-\x7F])|$)|[^a-z\x00- ]|(?-i:[^\x00-\x7F])|$)`)
	b := bluemonday.NewPolicy()
	b.AllowDataAttributes()
	b.AllowAttrs(slices.Concat(widest().Attributes, ariaAttributes)...).Globally()
	b.AllowNoAttrs().OnElements(slices.Collect(maps.Keys(widest().Elements))...)
	for element, attributes := range widest().Elements {
		for _, name := range attributes {
			rule := b.AllowAttrs(name)
			if holdsURL(name) {
				rule = rule.Matching(safeURL)
			}
			rule.OnElements(element)
		}
	}
	return b
})

// spacedSchemes returns a pattern for each safe scheme that allows the tabs and
// newlines that a browser skips.
func spacedSchemes() []string {
	schemes := weburl.Schemes()
	for i, s := range schemes {
		schemes[i] = strings.Join(strings.Split(s, ""), `[\t\n\r]*`) + `[\t\n\r]*`
	}
	return schemes
}

func (p Policy) isDefault() bool {
	return p.Elements == nil && p.Attributes == nil && p.Schemes == nil && p.Embeds == nil &&
		p.Limits.OrDefault() == limit.Limits{}.OrDefault()
}

func (p Policy) withDefaults() Policy {
	w := widest()
	if p.Elements == nil {
		p.Elements = w.Elements
	}
	if p.Attributes == nil {
		p.Attributes = w.Attributes
	}
	if p.Schemes == nil {
		p.Schemes = w.Schemes
	}
	if p.Embeds == nil {
		p.Embeds = w.Embeds
	}
	return p
}

// AllowsAttr reports whether the element is allowed and may have the attribute
// with this value. The value is plain text, without character references.
func (p Policy) AllowsAttr(element, name, value string) bool {
	p = p.withDefaults()
	element, name = strings.ToLower(element), strings.ToLower(name)
	return p.allowsElement(element) && p.allowsAttr(element, name, value)
}

// AllowsElement reports whether the element is allowed.
func (p Policy) AllowsElement(name string) bool {
	return p.withDefaults().allowsElement(strings.ToLower(name))
}

// toolbarStyles are the properties that an editor's toolbar and tables set.
var toolbarStyles = strings.Fields(`background-color color font-family font-size height line-height
	list-style-type padding padding-inline-start text-align vertical-align width`)

// AllowsStyle reports whether a declaration is one that a toolbar can make.
// Sanitizing drops every style attribute. This is for what arrives as nodes: a
// collaborator's steps, or a stored proposal, which may come of a command.
func (p Policy) AllowsStyle(property, value string) bool {
	if !slices.Contains(toolbarStyles, strings.ToLower(property)) || !inert.Value(value) {
		return false
	}
	for _, color := range [...]string{"rgb(", "rgba(", "hsl(", "hsla("} {
		value = strings.ReplaceAll(value, color, "")
	}
	return !strings.ContainsAny(value, "(\r\n")
}

func (p Policy) allowsElement(name string) bool {
	has := func(name string) bool {
		_, listed := p.Elements[name]
		_, possible := widest().Elements[name]
		return listed && possible
	}
	// A structure is allowed whole or not at all, since a parser would supply
	// its missing parts.
	switch name {
	case "table", "caption", "colgroup", "col", "thead", "tbody", "tfoot", "tr", "td", "th":
		return has("table") && has("tr") && has("td") && (name == "tbody" || has(name))
	case "ul", "ol", "menu":
		return has(name) && has("li")
	case "li":
		return has(name) && (has("ul") || has("ol"))
	}
	return has(name)
}

func (p Policy) allowsAttr(element, name, value string) bool {
	return p.lists(element, name) && widest().lists(element, name) && p.allowsValue(element, name, value)
}

func (p Policy) lists(element, name string) bool {
	has := func(name string) bool {
		return slices.Contains(p.Attributes, name) || slices.Contains(p.Elements[element], name)
	}
	switch {
	case strings.HasPrefix(name, "data-"):
		return inertData(name[len("data-"):]) && (has("data-*") || has(name))
	case strings.HasPrefix(name, "aria-"):
		return slices.Contains(ariaAttributes, name) && (has("aria-*") || has(name))
	}
	return has(name)
}

// inertData reports whether what follows "data-" is a plain name that no
// well-known script acts on.
func inertData(name string) bool {
	word := name
	if i := strings.IndexAny(name, "-_"); i >= 0 {
		word = name[:i]
	}
	return word != "" && !slices.Contains(activeData, word) &&
		!strings.HasPrefix(name, "xml") && !strings.Contains(name, "data-") &&
		strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-_") == ""
}

func holdsURL(attribute string) bool {
	return attribute == "href" || attribute == "src" || attribute == "cite" || attribute == "poster"
}

func (p Policy) allowsValue(element, name, value string) bool {
	switch {
	case name == "src" && element == "iframe":
		return weburl.Embeddable(value) && slices.Contains(p.Schemes, "https") &&
			slices.ContainsFunc(p.Embeds, func(e Embed) bool { return weburl.Embed(e).Matches(value) })
	case name == "src" && isBlank(value):
		return false
	case holdsURL(name):
		scheme := weburl.Scheme(value)
		return scheme == "" || weburl.Safe(value) && slices.Contains(p.Schemes, scheme)
	case name == "allow":
		return value != "" && strings.ReplaceAll(weburl.FilterAllow(value), "; ", ";") == strings.ReplaceAll(value, "; ", ";")
	case name == "align", name == "valign":
		// These and the sizes below may end up in a style attribute.
		return strings.Trim(strings.ToLower(value), "abcdefghijklmnopqrstuvwxyz") == ""
	case name == "width", name == "height":
		return strings.Trim(strings.ToLower(value), "abcdefghijklmnopqrstuvwxyz0123456789.%* ") == ""
	case strings.HasPrefix(name, "data-"):
		// Lazy loaders and lightboxes copy such values into src and href.
		scheme := weburl.Scheme(value)
		return scheme != "javascript" && scheme != "vbscript" && (scheme != "data" || !strings.Contains(value, ","))
	}
	return true
}
