// Package limit bounds the work that untrusted input can cause.
//
// Every reader in stet takes a [Limits] and checks it before paying the cost
// that it guards. The zero Limits means the defaults.
package limit

import (
	"cmp"
	"errors"
	"fmt"
)

// Limits holds the bounds. A zero field means its default.
type Limits struct {
	DocumentBytes      int // size of a document; 16 MiB
	ContentBytes       int // size of the content in one write; 1 MiB
	Nesting            int // depth of HTML elements and of JSON nodes; 500
	MarkdownNesting    int // depth of Markdown quotes, lists and inline marks; 100
	Attributes         int // attributes on one element; 256
	ReopenedFormatting int // elements and attributes that an HTML parser would clone from unclosed tags; 100,000
	TableCells         int // cells in one table, implied ones included; 250,000
	LinkDefinitions    int // link definitions in a Markdown document; 10,000
	Ops                int // ops in one call; 1,000
}

// OrDefault returns l with each zero field set to its default.
func (l Limits) OrDefault() Limits {
	return Limits{
		DocumentBytes:      cmp.Or(l.DocumentBytes, 16<<20),
		ContentBytes:       cmp.Or(l.ContentBytes, 1<<20),
		Nesting:            cmp.Or(l.Nesting, 500),
		MarkdownNesting:    cmp.Or(l.MarkdownNesting, 100),
		Attributes:         cmp.Or(l.Attributes, 256),
		ReopenedFormatting: cmp.Or(l.ReopenedFormatting, 100_000),
		TableCells:         cmp.Or(l.TableCells, 250_000),
		LinkDefinitions:    cmp.Or(l.LinkDefinitions, 10_000),
		Ops:                cmp.Or(l.Ops, 1000),
	}
}

// ErrExceeded matches every [*Error] in [errors.Is].
var ErrExceeded = errors.New("limit exceeded")

// An Error reports input past a limit.
type Error struct {
	Name string // what is bounded, such as "nesting" or "document size"
	Max  int    // the bound in force
}

func (e *Error) Error() string {
	return fmt.Sprintf("past the %s limit of %d", e.Name, e.Max)
}

// Is reports whether target is [ErrExceeded].
func (e *Error) Is(target error) bool { return target == ErrExceeded }

// Check returns an [*Error] if n is more than max.
func Check(name string, n, max int) error {
	if n > max {
		return &Error{Name: name, Max: max}
	}
	return nil
}
