package fields

import (
	"strconv"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/format"
	"github.com/stet-engine/stet/internal/formats"
	"github.com/stet-engine/stet/internal/frontmatter"
	"github.com/stet-engine/stet/sanitize"
)

// blank stands for a value in a shape. It is harmless as prose and as an address.
const blank = "x"

// Shape returns text, the value of one of h's attributes or of those that it carries, less
// all that an agent may write. If two texts have one shape, an agent could have turned
// either into the other.
func (h *Holder) Shape(attr, text string, policy sanitize.Policy) string {
	if kind, ok := h.kindOf(attr); ok && kind == format.Prose && Check(format.Field{}, text, policy) == nil {
		return blank
	}
	notation := notationOf(h.Schema)
	if notation == nil || text == "" || h.Attrs.String(attr) != text {
		return text
	}
	if h.Type == notation.MetaType() {
		text = withoutMeta(notation, text, policy)
	}
	sourceAttr, list := notation.Fields(h.Type, h.Attrs.With(attr, text))
	if sourceAttr != attr {
		return text
	}
	return without(text, list, blank, func(f format.Field) bool {
		return writable(f, policy) && !strings.ContainsAny(text[f.From:f.To], "<{")
	})
}

// IsNewMeta reports whether h is front matter that an agent could have added.
func (h *Holder) IsNewMeta(policy sanitize.Policy) bool {
	notation := notationOf(h.Schema)
	if notation == nil || h.Type != notation.MetaType() {
		return false
	}
	empty, err := notation.SetMeta("", "title", nil)
	return err == nil && h.SourceShape(policy) == empty
}

// OwnersMeta says what in h, which is front matter, an agent could not have written.
func (h *Holder) OwnersMeta(policy sanitize.Policy) string {
	notation, source := notationOf(h.Schema), h.Attrs.String("source")
	if err := frontmatter.Check(source); err != nil {
		return err.Error()
	}
	var keys []string
	for _, e := range notation.Meta(withoutMeta(notation, source, policy)) {
		keys = append(keys, strconv.Quote(e.Key))
	}
	if len(keys) == 0 {
		return "its comments must be those of the file"
	}
	return "only the owner may add, change or remove " + strings.Join(keys, ", ")
}

// SourceShape returns the shape of the markup that a preserved leaf holds.
func (h *Holder) SourceShape(policy sanitize.Policy) string {
	return h.Shape("html", h.Attrs.String("html"), policy) + h.Shape("source", h.Attrs.String("source"), policy)
}

// PageShape returns the shape of a whole HTML file.
func PageShape(text string, policy sanitize.Policy) string {
	f := formats.Default()
	h := Holder{Schema: f.Schema(), Type: f.MetaType(), Attrs: doc.Attrs{}.With("html", strings.ReplaceAll(text, "\r\n", "\n"))}
	return h.SourceShape(policy)
}

// withoutMeta returns source less the entries that an agent may add or remove.
func withoutMeta(notation format.Notation, source string, policy sanitize.Policy) string {
	for _, e := range notation.Meta(source) {
		if !AllowsKey(e.Key, policy) || CheckMeta(e.Key, e.Value, policy) != nil || strings.ContainsAny(e.Text, "<{") {
			continue
		}
		rest, err := notation.SetMeta(source, e.Key, nil)
		if err != nil { // JSON cannot lose its last key, so it gets one that no agent can write
			if rest, err = notation.SetMeta(source, "#", true); err == nil {
				rest, err = notation.SetMeta(rest, e.Key, nil)
			}
		}
		if err == nil {
			source = rest
		}
	}
	return source
}

// without returns source with filler for each of its fields that goes.
func without(source string, list []format.Field, filler string, goes func(format.Field) bool) string {
	if len(list) == 0 {
		return source
	}
	var out strings.Builder
	done := 0
	for _, f := range list {
		if goes(f) {
			out.WriteString(source[done:f.From] + filler)
			done = f.To
		}
	}
	return out.String() + source[done:]
}
