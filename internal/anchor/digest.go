package anchor

import "github.com/stet-engine/stet/doc"

// A digest stands for some text or markup. Records hold digests, so a change to
// how they are computed is a change of format.
type digest uint64

// storedBits is how much of a digest a record holds. That tells a place from the
// others in its document, but about one in 65,536 of all other texts matches too,
// so a record does not confirm a guess at text that has many possibilities.
const storedBits = 16

func (d digest) stored() digest { return d & (1<<storedBits - 1) }

// and returns the digest of d followed by e.
func (d digest) and(e digest) digest {
	const golden = 0x9e3779b97f4a7c15 // odd, with no pattern in its bits
	d = (d*golden ^ e) + 1
	for range 2 {
		d = (d ^ d>>32) * golden
	}
	return d ^ d>>32
}

// digestText returns the digest of s, in which a newline counts as a space.
func digestText(s string) digest {
	const offset, prime = 0xcbf29ce484222325, 0x100000001b3 // FNV-1a
	d := digest(offset)
	for _, c := range []byte(s) {
		if c == '\n' {
			c = ' '
		}
		d = (d ^ digest(c)) * prime
	}
	return d.and(0)
}

// digestOf returns the digest of n with all that it holds. It leaves out the
// types of blocks, and attributes that have their defaults, which a later
// schema may change.
func digestOf(n *doc.Node) digest {
	d := digestAttrs(n.Attrs(), n.Type().DefaultAttrs()).and(digestText(n.Text()))
	if n.Type().IsLeaf() {
		d = d.and(digestText(n.Type().Name()))
	}
	for m := range n.Marks().All() {
		d = d.and(digestText(m.Type().Name())).and(digestAttrs(m.Attrs(), doc.Attrs{}))
	}
	for _, child := range n.Content().All() {
		d = d.and(digestOf(child))
	}
	return d
}

// digestAttrs returns 0 if attrs are all as in defaults.
func digestAttrs(attrs, defaults doc.Attrs) digest {
	var d digest
	for name, value := range attrs.All() {
		if !doc.ValueEqual(value, defaults.Get(name)) {
			d += digestText(string(doc.AppendValue([]byte(name), value)))
		}
	}
	return d
}
