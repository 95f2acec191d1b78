package fuzz

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	gmhtml "github.com/yuin/goldmark/v2/renderer/html"
	"golang.org/x/net/html"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/sanitize"
)

var (
	activeElement = regexp.MustCompile(`^(script|style|object|embed|applet|frame|frameset|base|meta|link|form|input|button|select|textarea|svg|math|template|noscript)$`)
	activeAttr    = regexp.MustCompile(`^(on.*|srcdoc|srcset|formaction|action|ping|autofocus|autoplay|contenteditable|is|xlink:href)$`)
	urlAttr       = regexp.MustCompile(`^(href|src|poster|cite|background|data|longdesc)$`)
	templateTag   = regexp.MustCompile(`\{[{%]|--8<--|@include`)
	anyScheme     = regexp.MustCompile(`^[a-z][a-z0-9+.-]*:`)
	safeScheme    = regexp.MustCompile(`^(https?|ftps?|mailto|tel):`)
	activeStyle   = regexp.MustCompile(`url\(|expression\(|@import|position:|\\`)
	player        = regexp.MustCompile(`^https://(www\.)?(youtube\.com|youtube-nocookie\.com|dailymotion\.com|open\.spotify\.com|player\.vimeo\.com|player\.twitch\.tv|w\.soundcloud\.com|google\.com)(:443)?([/?#]|$)`)
)

// active lists what in markup could run a script, load a document or take input.
// It walks a parse of its own, and knows nothing of the sanitizer's policy.
func active(markup string) (found []string) {
	root, err := html.Parse(strings.NewReader(markup))
	if err != nil {
		return []string{err.Error()}
	}
	for n := range root.Descendants() {
		if n.Type != html.ElementNode {
			continue
		}
		frame := n.Data == "iframe"
		for _, a := range n.Attr {
			// As a browser reads a URL:
			value := strings.NewReplacer("\t", "", "\n", "", "\r", "").Replace(strings.ToLower(a.Val))
			value = strings.TrimFunc(value, func(r rune) bool { return r <= ' ' })
			frame = frame && !(a.Key == "src" && player.MatchString(value))
			if activeAttr.MatchString(a.Key) || a.Key == "style" && activeStyle.MatchString(value) ||
				urlAttr.MatchString(a.Key) && anyScheme.MatchString(value) && !safeScheme.MatchString(value) {
				found = append(found, a.Key+"="+a.Val)
			}
		}
		if frame || activeElement.MatchString(n.Data) {
			found = append(found, "<"+n.Data+">")
		}
	}
	return found
}

// published returns the HTML that a site would serve for e.
func published(t testing.TB, kind uint8, e *editor.Editor) string {
	switch kind {
	case openLeaf:
		return e.HTML()
	case htmlFile:
		return string(e.Bytes())
	}
	return render(t, e.Bytes())
}

var (
	footnoteStart = regexp.MustCompile(`\[\^[^\]]+\]:\s*[a-zA-Z][a-zA-Z0-9+.-]*:`)
	scriptScheme  = regexp.MustCompile(`(?i)(?:javascript|vbscript|data):$`)
)

// render returns goldmark's HTML for src. It knows no footnotes, so it takes one of a single word
// for a link's definition. That counts for a script's address, but not for "doi:10.1/2".
func render(t testing.TB, src []byte) string {
	src = footnoteStart.ReplaceAllFunc(src, func(start []byte) []byte {
		if scriptScheme.Match(start) {
			return start
		}
		return slices.Concat(start[:len(start)-1], []byte("%3A"))
	})
	var out strings.Builder
	root := parser.New(parser.WithExtensions(extension.NewTableParser(), extension.NewStrikethroughParser())).Parse(src)
	if err := gmhtml.New(gmhtml.WithUnsafe(), gmhtml.WithExtensions(extension.NewGFMHTMLRenderer())).Render(&out, src, root); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// preserved lists the markup of the preserved leaves in d.
func preserved(d *doc.Node) (found []string) {
	for _, tok := range tokens(d) {
		// An empty comment is how Markdown parts two lists. A page's head is never edited.
		if n := tok.node; n != nil && n.Type().Keep() != "" && n.Source() != "<!-- -->" && n.Type().Name() != "page_head" {
			found = append(found, n.Source())
		}
	}
	return found
}

// reopened returns the document that what s would save holds.
func (s *session) reopened() *doc.Node {
	text := string(s.editor.Bytes())
	if s.kind == openLeaf {
		text = s.editor.HTML()
	}
	e, err := s.openLike(text)
	if s.kind == openLeaf && errors.Is(err, limit.ErrExceeded) {
		s.Skip()
	} else if err != nil {
		s.Fatalf("the saved text %q does not open: %v", text, err)
	}
	return e.Doc()
}

func FuzzSanitizer(f *testing.F) {
	for i, content := range sample(golden().contents, 150) {
		f.Add(uint8(i), content, seedScript(i)[:20])
	}
	for i, content := range []string{"javascript:go()", "[a](javascript:go())", "<javascript:go()>", "&lt;script>go()&lt;/script>", "{{ x }}",
		`<a href="java&#9;script:go()">a</a>`, `<img src=x onerror=go()>`, "`<b onclick=go()>`", `" onload="go()`, "```\n<script>"} {
		for j := range 6 {
			f.Add(uint8(j), content, seedScript(9*i + j)[:20])
		}
	}
	f.Fuzz(func(t *testing.T, kind uint8, content string, script []byte) { fuzzSanitizer(t, kind, content, script) })
}

// fuzzSanitizer writes content, in each way that an agent can, into an inert
// document. It may write it in pieces.
func fuzzSanitizer(t testing.TB, kind uint8, content string, script []byte) {
	c := decode(script)
	content = c.spice(content, c.oneIn(2), 3)
	for _, clean := range []sanitize.Content{sanitize.HTML(content), sanitize.Markdown(content), sanitize.Text(content)} {
		if found := active(clean.HTML()); found != nil {
			t.Fatalf("%q is sanitized to %q, which has %q", content, clean.HTML(), found)
		}
		if again := sanitize.HTML(clean.HTML()); again.HTML() != clean.HTML() && again.Err() == nil {
			t.Fatalf("sanitizing again changes\n source %q\n  first %q\n second %q", content, clean.HTML(), again.HTML())
		}
	}
	s, asWritten := newSession(t, inert(kind)), false
	for i := 0; i == 0 || c.more() && i < 4; i++ {
		piece := c.portion(content)
		op := object{"text": c.phrase(s.editor.Doc()), "occurrence": 1}
		switch n := c.below(8); {
		case n < 6:
			op["op"], op["scope"], op[pick(c, "html", "markdown")] = "replace", pick(c, "text", "block"), piece
			if n > 2 {
				op["op"], op["position"] = "insert", pick(c, "after", "before")
			}
		case n == 6:
			op["op"], op["command"], op["value"] = "command", pick(c, "link", "image", "fontFamily", "fontSize", "lineHeight"), piece
		default:
			where := pick(c, [2]string{"answers", "href"}, [2]string{"answers", "title"}, [2]string{"Map", "src"}, [2]string{"Map", "alt"}, [2]string{"func", "language"})
			op["op"], op["text"], op["attrs"] = "set", where[0], object{where[1]: piece}
		}
		if s.edit(op)["ok"] == false {
			continue
		}
		out := published(t, s.kind, s.editor)
		kept := slices.Concat(preserved(s.editor.Doc()), preserved(s.reopened()))
		asWritten = asWritten || s.kind == markdownFile && op["markdown"] != nil
		if asWritten { // inert syntax may come in that way, and the page shows whether its HTML is
			kept = slices.DeleteFunc(kept, func(source string) bool { return !templateTag.MatchString(source) })
		}
		if found := slices.Concat(active(out), kept); found != nil {
			t.Fatalf("an agent wrote %q into %q %q", found, s.editor.Bytes(), out)
		}
	}
}

// inert returns a document that has nothing active and nothing preserved.
func inert(kind uint8) document {
	if kind%kinds == markdownFile {
		return document{kind, mixedMarkdown}
	}
	return document{kind, mixedHTML}
}
