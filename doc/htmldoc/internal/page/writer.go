package page

import (
	"strings"
	"unicode/utf8"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/diff"
	"github.com/stet-engine/stet/internal/htmlx"
	"github.com/stet-engine/stet/internal/template"
)

// A writer makes the patches for one call of Save.
type writer struct {
	*Source
	cur      *doc.Node
	matching *diff.Matching

	retry

	uses      map[*block]int       // how often a block has been copied
	addedTags bool                 // old blocks were given tags only to keep them apart
	blocks    map[*doc.Node]*block // every node of the source; nil until needed
	leaves    map[string]span      // the preserved leaves of the source, by their markup; likewise
	live      map[attr]span        // attributes that hold template tags
}

// prose returns text of some kind, escaped for the place at in the source.
func (w *writer) prose(kind pieceKind, text string, at int) piece {
	escape := htmlx.AppendText
	if kind == valuePiece {
		escape = htmlx.AppendAttr
	}
	s := strings.ReplaceAll(string(escape(nil, text)), "\r", "&#13;")
	if w.xml {
		s = strings.ReplaceAll(s, "&nbsp;", "&#160;")
	}
	return piece{text: w.withLineEnds(s, at), kind: kind}
}

func (w *writer) withLineEnds(s string, at int) string {
	if strings.Contains(s, "\n") {
		return strings.ReplaceAll(s, "\n", w.newline(at))
	}
	return s
}

// isLive reports whether a template engine or a mailer may find a tag in s.
func isLive(s string) bool { return template.HasOpener(s) || template.Holds(s) }

// attribute returns a new attribute with the space before it. One of the
// owner's that holds a template tag is copied, and so stays live.
func (w *writer) attribute(a attr, at int) []piece {
	if isLive(a.value) || isLive(a.name) {
		if w.live == nil {
			w.live = map[attr]span{}
			for _, t := range w.liveTags {
				scanTag(w.src, t.from, func(r rawAttr) { w.live[r.read(w.src)] = span{r.name.from, r.end} })
			}
		}
		if s, ok := w.live[a]; ok {
			return []piece{markup(" "), copied(s)}
		}
	}
	return []piece{markup(" " + a.name + `="`), w.prose(valuePiece, a.value, at), markup(`"`)}
}

// startTag returns a new start tag for the place at.
func (w *writer) startTag(t tag, at int) []piece {
	out := []piece{markup("<" + t.name)}
	for _, a := range t.attrs {
		out = append(out, w.attribute(a, at)...)
	}
	if htmlx.IsVoid(t.name) {
		return append(out, markup(w.voidEnd))
	}
	return append(out, markup(">"))
}

func endTag(name string) piece { return markup("</" + name + ">") }

// inCaseOf returns name in upper case if the tag at s has its name so.
func (w *writer) inCaseOf(s span, name string) string {
	if old := w.src[s.from+1 : nameEnd(w.src, s.from)]; old != strings.ToLower(old) && old == strings.ToUpper(old) {
		return strings.ToUpper(name)
	}
	return name
}

// restart patches the start tag at s, which reads as old, to read as t.
func (w *writer) restart(p *patches, s span, old, t tag) {
	end := nameEnd(w.src, s.from)
	if t.name != old.name {
		p.replace(span{s.from, end}, markup("<"+w.inCaseOf(s, t.name)))
	}
	done := set{}
	scanTag(w.src[:s.to], s.from, func(r rawAttr) {
		name := r.read(w.src).name
		switch end = r.end; {
		case !t.has(name) && r.end < s.to && w.src[r.end] != '>' && w.src[r.end] != '/' && !isSpace(w.src[r.end]):
			p.replace(span{r.name.from, r.end}) // the next attribute needs the space
		case !t.has(name):
			p.replace(span{backSpace(w.src, r.name.from), r.end})
		case !done[name] && t.get(name) != old.get(name):
			w.revalue(p, r, t.get(name))
		}
		done[name] = true
	})
	for _, a := range t.attrs {
		if !old.has(a.name) {
			p.insert(end, w.attribute(a, end)...)
		}
	}
}

// revalue patches the parts of an attribute's value that differ from value.
func (w *writer) revalue(p *patches, r rawAttr, value string) {
	if r.quote == 0 && (r.value.empty() || value == "" || strings.ContainsAny(value, spaces+"\"'=<>`")) {
		p.replace(span{r.name.to, r.end}, markup(`="`), w.prose(valuePiece, value, r.end), markup(`"`))
		return
	}
	old, starts := valueParts(r.value.in(w.src), true)
	now, _ := valueParts(value, false)
	for _, h := range diff.Keys(old, now) {
		at := span{r.value.from + starts[h.A0], r.value.from + starts[h.A1]}
		with := w.prose(valuePiece, strings.Join(now[h.B0:h.B1], ""), at.from)
		if r.quote == '\'' {
			with.text = strings.ReplaceAll(with.text, "'", "&#39;")
		}
		p.replace(at, with)
	}
}

// valueParts splits an attribute's value, or its source, into characters and template tags,
// which stay or go as a whole. starts has the offset of each, and then that of the end.
func valueParts(s string, isSource bool) (parts []string, starts []int) {
	for i := 0; i < len(s); {
		_, width := utf8.DecodeRuneInString(s[i:])
		tag := max(template.Len(s[i:]), template.MergeTagLen(s[i:]))
		width = max(width, tag)
		text := s[i : i+width]
		if isSource && tag > 0 {
			text = decodeText(text, attrText)
		} else if isSource {
			text, width = nextChar(s[i:], attrText)
		}
		parts, starts, i = append(parts, text), append(starts, i), i+width
	}
	return parts, append(starts, len(s))
}

// restarted returns the start tag at s, which reads as old, patched to read as t.
func (w *writer) restarted(s span, old, t tag) []piece {
	var p patches
	w.restart(&p, s, old, t)
	return p.apply(s)
}

// leaf returns a new leaf node for the place at.
func (w *writer) leaf(n *doc.Node, at int) []piece {
	if !isKept(n) {
		return w.startTag(nodeTag(n), at)
	}
	if s, ok := w.keptLeaf(n.Source()); ok {
		return []piece{copied(s)}
	}
	return []piece{markup(w.withLineEnds(n.Source(), at))}
}
