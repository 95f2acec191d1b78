package doc

// A Side says which sibling a hidden block belongs to. Such a block is an
// attachment. It stays with that sibling through a rewording, moves and goes
// with it, and lets nothing be inserted between them. The zero Side is that of a
// block that belongs to none, such as a comment.
type Side int

const (
	Next      Side = iota + 1 // the block after it, as a label above a heading does
	Previous                  // the block before it, as a line of attributes does
	PairStart                 // the blocks up to its PairEnd, with which it nests as brackets do
	PairEnd
)

// Attached returns the side of the block that n belongs to, or 0. n may be nil.
func (n *Node) Attached() Side {
	if n == nil || n.typ.Spec().Attach == nil {
		return 0
	}
	return n.typ.Spec().Attach(n)
}
