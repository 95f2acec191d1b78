package vet

import (
	"github.com/stet-engine/stet/internal/inert"
	"github.com/stet-engine/stet/sanitize"
)

// An Exception is asked about a value that the policy refuses, and that cannot run
// a script. owner is the type of the node or mark, and name its attribute or a
// property in its style.
type Exception func(owner, name, value string) bool

// NewWith returns a vetter that allows what policy does, and what except agrees to.
func NewWith(policy sanitize.Policy, except Exception) *Vetter {
	return &Vetter{policy: policy, except: except}
}

// excepted reports whether p, which the policy refuses, passes all the same. Only
// a value can: no exception brings in an element, an attribute or a property.
func (v *Vetter) excepted(p piece) bool {
	text, isText := p.value.(string)
	return v.except != nil && isText && isInert(p, text) && v.except(p.owner.name, p.name, text)
}

// isInert reports whether text, which is the value of p, runs nothing, and fetches
// nothing unless it is an address.
func isInert(p piece, text string) bool {
	widest := sanitize.Policy{}
	switch {
	case p.kind == declaration:
		return widest.AllowsStyle(p.name, "inherit") && inert.Value(text)
	case p.kind != modelled && p.kind != carried:
		return false
	case isAddress(p.name):
		tag, _ := p.owner.startTag()
		return widest.AllowsAttr(tag, p.name, "/") && inert.Attr(tag, p.name, text, inert.URL)
	case p.kind == carried, p.name == "tag", p.name == "allow", holdsHTML(p.name), p.owner.renders(p.name):
		return false
	}
	// Nothing tells how an editor uses this text, so it must do as a style and as an address.
	return inert.Value(text) && inert.URL(text)
}
