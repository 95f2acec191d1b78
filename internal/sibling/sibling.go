// Package sibling lets a public type offer more to the packages of this module than
// it does to their users.
//
// The type embeds a [Door] to an unexported value that has the extra methods. A Door
// has no exported field or method, so only [Of] can open it, and only this module can
// import that:
//
//	draft := sibling.Of(ed).Fork()
package sibling

// A Door leads to a T. Embed it under an unexported alias.
type Door[T any] struct {
	behind T
}

// To returns a door to v.
func To[T any](v T) Door[T] { return Door[T]{v} }

func (d Door[T]) open() T { return d.behind }

// Of returns what is behind the door that x embeds.
func Of[T any](x interface{ open() T }) T { return x.open() }

// Find is like [Of] for a value that need not embed such a door.
func Find[T any](x any) (behind T, ok bool) {
	door, ok := x.(interface{ open() T })
	if ok {
		behind = door.open()
	}
	return behind, ok
}
