// Package vet holds content that has not been through the sanitizer to the
// sanitizer's policy: a collaborator's steps, a stored proposal, a logged run.
//
// Such content arrives as nodes. A [Vetter] takes each node apart into pieces:
// its element, each attribute, each declaration of its style. A piece passes if
// the policy allows it, or if the owner's own content has it. So a paragraph of the
// owner's that has onclick can be split or moved, but no one can add another handler.
//
// Attributes are judged as they stand in the node, and not as this module would
// render them, since another editor or a file may keep what our renderer drops.
package vet

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"strings"
	"sync"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/fields"
	"github.com/stet-engine/stet/sanitize"
)

// A Vetter judges content by a policy. It is safe for concurrent use.
type Vetter struct {
	policy  sanitize.Policy
	except  Exception // or nil
	trusted sync.Map  // of pieces' keys
}

// New returns a vetter that allows what policy does.
func New(policy sanitize.Policy) *Vetter { return &Vetter{policy: policy} }

// An Error names markup that is not allowed. That text is untrusted.
type Error struct {
	Markup string
	Type   string // of the node or mark that has it, if there is one
	Part   string // the name of the attribute or style property, or "element"
	Raw    bool   // it is source that a node preserves, which only the owner writes
}

func (e *Error) Error() string {
	if e.Raw {
		return fmt.Sprintf("raw markup, which only the owner may write: %.60q", e.Markup)
	}
	return fmt.Sprintf("markup that the policy does not allow: %.60q", e.Markup)
}

// Trust notes content that came from the owner or the host. From now on its pieces pass.
func (v *Vetter) Trust(content doc.Fragment) {
	for n := range nodes(content) {
		for _, p := range piecesOf(n) {
			// An attribute that passes anyway is not kept, or every id and address would be, for good.
			if p.kind != modelled || !v.allows(p) {
				v.trusted.Store(v.key(p), true)
			}
		}
	}
}

// Content returns an [*Error] for the first piece of content, at any depth, that does not pass.
func (v *Vetter) Content(content doc.Fragment) error {
	for n := range nodes(content) {
		if err := v.Node(n); err != nil {
			return err
		}
	}
	return nil
}

// Node is like [Vetter.Content] for n and its marks, without what n holds.
func (v *Vetter) Node(n *doc.Node) error { return v.check(piecesOf(n)) }

// Attr is like [Vetter.Node] for one attribute of n.
func (v *Vetter) Attr(n *doc.Node, name string) error {
	return v.check(nodeOwner(n).attrPieces(name, n.Attrs().Get(name)))
}

func (v *Vetter) check(pieces []piece) error {
	for _, p := range pieces {
		if _, trusted := v.trusted.Load(v.key(p)); !trusted && !v.allows(p) && !v.excepted(p) {
			return p.refusal()
		}
	}
	return nil
}

// Replacement is like [Vetter.Content] for content that takes the place of old,
// whose pieces v then trusts. It may move the preserved leaves of old, but not copy them.
func (v *Vetter) Replacement(old, content []doc.Fragment) error {
	left := map[string]int{}
	for _, f := range old {
		v.Trust(f)
		for n := range nodes(f) {
			if n.Type().Keep() != "" {
				left[v.shapeOf(n)]++
			}
		}
	}
	for _, f := range content {
		for n := range nodes(f) {
			if n.Type().Keep() != "" && !fields.NodeHolder(n).IsNewMeta(v.policy) {
				key := v.shapeOf(n)
				if left[key] == 0 {
					return &Error{n.Source(), n.Type().Name(), "source", true}
				}
				left[key]--
			}
			if err := v.Node(n); err != nil {
				return err
			}
		}
	}
	return nil
}

// shapeOf identifies a preserved leaf, whatever its fields say.
func (v *Vetter) shapeOf(n *doc.Node) string {
	return n.Type().Name() + fields.NodeHolder(n).SourceShape(v.policy)
}

// key identifies p among the owner's pieces. An attribute may pass from one type
// of node to another, as when a paragraph becomes a heading, unless it means more
// on some than on others. What an agent may write in its fields does not count.
func (v *Vetter) key(p piece) [sha256.Size]byte {
	if text, ok := p.value.(string); ok {
		p.value = p.owner.holder.Shape(p.name, text, v.policy)
	}
	var where string
	if p.kind == element || p.kind == source || isAddress(p.name) {
		where = p.owner.name + " " + p.owner.attrs.String("tag")
	}
	return sha256.Sum256(doc.AppendValue(fmt.Appendf(nil, "%d %q %q", p.kind, where, p.name), p.value))
}

func (p piece) refusal() error {
	text, isText := p.value.(string)
	if !isText && p.value != nil {
		text = string(doc.AppendValue(nil, p.value))
	}
	if p.kind == source {
		return &Error{text, p.owner.name, p.name, true}
	}
	name, _ := p.owner.startTag()
	return &Error{strings.TrimSpace(name + " " + p.name + " " + text), p.owner.name, cmp.Or(p.name, "element"), false}
}
