// Package bench measures stet: how exactly it saves edits to real files, and how
// fast it is beside its parsers and ProseMirror. See docs/fidelity.md and
// docs/performance.md.
package bench
