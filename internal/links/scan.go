package links

// Links are found in two stages. scan takes from a file's bytes whatever looks like one,
// which is quick and gives its exact place. Only if one of those matters is it confirmed:
// a numbered marker is put into each, the file is parsed, and those count whose marker
// comes out in an address, and not in code, a comment or a formula.

import (
	"html"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/stet-engine/stet/doc"
	nethtml "golang.org/x/net/html"
)

// A syntax is a way to write a link.
type syntax int

const (
	markdownLink syntax = iota // also an image or a definition
	attribute                  // href or src
	wikilink
	sourceTag // Jekyll's link: the path of a source file, from the site's root
	nameTag   // Hugo's ref and relref, and Jekyll's post_url: a path or just a name
	docRole   // MyST's {doc}
	labelRole // MyST's {ref}
)

// isURL reports whether an address in s has percent escapes.
func (s syntax) isURL() bool { return s == markdownLink || s == attribute }

type span struct{ from, to int }

// A link is an address within a site.
type link struct {
	syntax         syntax
	path, fragment string // decoded
	// The places of those in the file. That of the fragment has its "#", or is empty.
	pathAt, fragmentAt span
}

// An address is what equal links have in common.
type address struct {
	syntax         syntax
	path, fragment string
}

func (l link) address() address { return address{l.syntax, l.path, l.fragment} }

type scanner struct {
	src   string
	links []link
}

// scan returns what looks like a link in src, in order.
func scan(src string, markdown bool) []link {
	s := scanner{src: src}
	for i := 0; i+1 < len(src); i++ {
		switch src[i] {
		case '=':
			s.attribute(i)
		case '{':
			s.tag(i)
		case ']':
			if markdown {
				s.afterLabel(i + 1)
			}
		case '[':
			if markdown && src[i+1] == '[' {
				s.wikilink(i + 2)
			}
		}
	}
	slices.SortStableFunc(s.links, func(a, b link) int { return a.pathAt.from - b.pathAt.from })
	end := 0
	return slices.DeleteFunc(s.links, func(l link) bool {
		overlaps := l.pathAt.from < end
		end = max(end, l.fragmentAt.to)
		return overlaps
	})
}

// maxAddress bounds how far the scan looks ahead.
const maxAddress = 2048

// line returns the source from at to the end of its line.
func (s *scanner) line(at int) string {
	rest := s.src[at:min(at+maxAddress, len(s.src))]
	if end := strings.IndexAny(rest, "\r\n"); end >= 0 {
		return rest[:end]
	}
	return rest
}

func (s *scanner) afterLabel(at int) {
	if s.src[at] != '(' && s.src[at] != ':' {
		return
	}
	rest := s.src[at+1 : min(at+maxAddress, len(s.src))]
	at += 1 + len(rest) - len(strings.TrimLeft(rest, " \t\r\n"))
	rest = s.line(at)
	if strings.HasPrefix(rest, "<") {
		if end := strings.IndexByte(rest, '>'); end > 0 {
			s.url(markdownLink, at+1, at+end)
		}
		return
	}
	end, depth := 0, 0
	for ; end < len(rest) && rest[end] > ' ' && (depth > 0 || rest[end] != ')'); end++ {
		switch rest[end] {
		case '(':
			depth++
		case ')':
			depth--
		case '\\':
			end++
		case '{':
			end += max(strings.IndexByte(rest[end:], '}'), 0)
		}
	}
	s.url(markdownLink, at, at+min(end, len(rest)))
}

func (s *scanner) attribute(equals int) {
	name := strings.ToLower(s.src[max(equals-len(" href"), 0):equals])
	name = name[strings.LastIndexAny(name, " \t\n")+1:]
	if name != "href" && name != "src" {
		return
	}
	at, enders := equals+1, " \t>"
	if quote := s.src[at]; quote == '"' || quote == '\'' {
		at, enders = at+1, string(quote)
	}
	if end := strings.IndexAny(s.line(at), enders); end >= 0 {
		s.url(attribute, at, at+end)
	}
}

var (
	baseURLTag = regexp.MustCompile(`^\{\{-?\s*site\.baseurl\s*-?\}\}`)
	external   = regexp.MustCompile(`^(?:[A-Za-z][A-Za-z\d+.-]*:|//)`)
	escaped    = regexp.MustCompile(`\\([[:punct:]])`)
)

// url adds the address between two offsets, unless it leads to another site or a template makes it.
func (s *scanner) url(syntax syntax, from, to int) {
	if strings.HasPrefix(s.src[from:to], "{") {
		from += len(baseURLTag.FindString(s.src[from:to]))
	}
	raw := s.src[from:to]
	if raw == "" || strings.HasPrefix(raw, "http") && strings.Contains(raw, "://") {
		return
	}
	if !strings.ContainsAny(raw, "{}<>$*|") && !external.MatchString(html.UnescapeString(raw)) {
		s.add(syntax, from, to)
	}
}

func (s *scanner) add(syntax syntax, from, to int) {
	l := link{syntax: syntax, pathAt: span{from, to}, fragmentAt: span{to, to}}
	for i := from; i < to; i++ {
		if s.src[i] == '#' && (i == from || s.src[i-1] != '&') {
			l.pathAt.to, l.fragmentAt.from = i, i
			break
		}
	}
	if query := strings.IndexByte(s.src[from:l.pathAt.to], '?'); query >= 0 && syntax.isURL() {
		l.pathAt.to = from + query
	}
	l.path = syntax.decode(s.src[from:l.pathAt.to])
	l.fragment = syntax.decode(s.src[min(l.fragmentAt.from+1, to):to])
	s.links = append(s.links, l)
}

func (s syntax) decode(raw string) string {
	if !s.isURL() || !strings.ContainsAny(raw, `\&%`) {
		return strings.TrimSpace(raw)
	}
	if s == markdownLink {
		raw = escaped.ReplaceAllString(raw, "$1")
	}
	raw = html.UnescapeString(raw)
	if decoded, err := url.PathUnescape(raw); err == nil {
		return decoded
	}
	return raw
}

func (s *scanner) wikilink(at int) {
	inside, _, closed := strings.Cut(s.line(at), "]]")
	target, _, _ := strings.Cut(inside, "|")
	if target = strings.TrimRight(target, `\ `); closed && target != "" && !strings.Contains(target, "[") {
		s.add(wikilink, at, at+len(target))
	}
}

// tags are the template tags and roles that hold an address, as their first group. A
// second group is a fragment that follows the tag.
var tags = []struct {
	syntax  syntax
	pattern *regexp.Regexp
}{
	{sourceTag, regexp.MustCompile(`^\{%-?\s*link\s+([^\s{}%]+)\s*-?%\}(#[^\s()"'<>{]*)?`)},
	{nameTag, regexp.MustCompile(`^\{%-?\s*post_url\s+([^\s{}%]+)\s*-?%\}(#[^\s()"'<>{]*)?`)},
	{nameTag, regexp.MustCompile("^\\{\\{[<%]\\s*(?:rel)?ref\\s+(?:path=)?[\"`]?([^\\s\"`=<>%]+)[\"`]?\\s*[>%]\\}\\}(#[^\\s()\"'<>{]*)?")},
	{attribute, regexp.MustCompile(`^\{\{-?\s*["'](/[^"'{}]*)["']\s*\|\s*(?:relative|absolute)_url\s*-?\}\}(#[^\s()"'<>{]*)?`)},
	{docRole, regexp.MustCompile("^\\{doc\\}`(?:[^`<]*<)?([^`<>:]+)>?`()")},
	{labelRole, regexp.MustCompile("^\\{ref\\}`(?:[^`<]*<)?([^`<>]+)>?`()")},
}

func (s *scanner) tag(at int) {
	if !strings.ContainsRune("{%dr", rune(s.src[at+1])) {
		return
	}
	line := s.line(at)
	for _, tag := range tags {
		m := tag.pattern.FindStringSubmatchIndex(line)
		if m == nil {
			continue
		}
		s.add(tag.syntax, at+m[2], at+m[3])
		l := &s.links[len(s.links)-1]
		switch {
		case m[5] > m[4]:
			l.fragment, l.fragmentAt = attribute.decode(line[m[4]+1:m[5]]), span{at + m[4], at + m[5]}
		case l.fragment == "":
			l.fragmentAt = span{at + m[1], at + m[1]}
		}
		return
	}
}

var marker = regexp.MustCompile(`qzlink(\d+)zq`)

// confirmed returns those of p's candidates that are links.
func (p *Page) confirmed() []link {
	candidates := p.candidates()
	if len(candidates) == 0 {
		return nil
	}
	var marked []byte
	done := 0
	for i, l := range candidates {
		at := l.pathAt.to
		if l.path == "" {
			at = l.fragmentAt.to
		}
		marked = append(append(marked, p.src[done:at]...), "qzlink"+strconv.Itoa(i)+"zq"...)
		done = at
	}
	marked = append(marked, p.src[done:]...)

	real := make([]bool, len(candidates))
	found := func(text string, syntaxes ...syntax) {
		if !strings.Contains(text, "qzlink") {
			return
		}
		for _, m := range marker.FindAllStringSubmatch(text, -1) {
			i, err := strconv.Atoi(m[1])
			if err == nil && i < len(real) && slices.Contains(syntaxes, candidates[i].syntax) {
				real[i] = true
			}
		}
	}
	if !p.markdown {
		findInTags(string(marked), found)
	} else if d, err := p.parse(marked); err == nil {
		findInNodes(d, found)
	}
	var links []link
	for i, l := range candidates {
		if real[i] {
			links = append(links, l)
		}
	}
	return links
}

// findInTags passes the addresses in a page of HTML to found. It stops at a base element,
// which changes what they mean.
func findInTags(src string, found func(string, ...syntax)) {
	found(src, sourceTag, nameTag)
	for z := nethtml.NewTokenizer(strings.NewReader(src)); z.Next() != nethtml.ErrorToken; {
		token := z.Token()
		for _, a := range token.Attr {
			if token.Data == "base" && a.Key == "href" {
				return
			}
			found(a.Val, attribute)
		}
	}
}

// findInNodes passes the parts of a Markdown document that can hold addresses to found,
// with the syntaxes that count there.
func findInNodes(d *doc.Node, found func(string, ...syntax)) {
	inAttrs := func(attrs doc.Attrs) {
		for name, value := range attrs.All() {
			text, isString := value.(string)
			if !isString && value != nil {
				text = string(doc.AppendValue(nil, value))
			}
			switch start := strings.TrimLeft(text, "! "); {
			case name == "href" || name == "src":
				found(text, markdownLink, attribute, sourceTag, nameTag)
			case strings.HasPrefix(start, "[["):
				found(text, wikilink)
			case strings.HasPrefix(start, "["): // a definition, or a link with no text
				found(text, markdownLink, attribute, sourceTag, nameTag)
			case !strings.HasPrefix(start, "<!--") && !strings.HasPrefix(start, "{% comment"):
				found(text, attribute, sourceTag, nameTag, docRole, labelRole)
			}
		}
	}
	d.Walk(0, d.Content().Size(), func(n *doc.Node, _ int, _ *doc.Node, _ int) bool {
		if !slices.Contains([]string{"front_matter", "hidden_block", "hidden_inline"}, n.Type().Name()) {
			inAttrs(n.Attrs())
		}
		for m := range n.Marks().All() {
			inAttrs(m.Attrs())
		}
		return true
	})
}
