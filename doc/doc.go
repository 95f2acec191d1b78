// Package doc is the document model: immutable trees of nodes that follow a
// [Schema], in ProseMirror's JSON and with ProseMirror's positions.
//
// A position counts tokens from the start of a node's content. Entering or
// leaving a node is one token, a leaf is one, and text has one for each UTF-16
// code unit. Text is stored as UTF-8, and a position between the halves of a
// surrogate pair is an error.
//
// Nodes are never changed, so they can be shared between goroutines and between
// versions of a document. An edit copies one path of the tree, in time that
// grows with the logarithm of the document's size.
package doc

import "errors"

var (
	// ErrSchema reports a schema spec that is not usable.
	ErrSchema = errors.New("invalid schema")
	// ErrInvalid reports content, marks or attributes that the schema does not allow.
	ErrInvalid = errors.New("invalid content")
	// ErrPosition reports a position outside its node or inside a surrogate pair.
	ErrPosition = errors.New("invalid position")
	// ErrJSON reports JSON that is malformed or has the wrong shape.
	ErrJSON = errors.New("invalid JSON")
	// ErrUnsavable reports a document that its file's format or encoding cannot hold faithfully.
	ErrUnsavable = errors.New("cannot be saved faithfully")
)
