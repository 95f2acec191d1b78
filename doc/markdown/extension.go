package markdown

// An extension is syntax that a dialect adds to Markdown. Each is one file,
// named ext_*.go, and is listed in the dialects that have it.
type extension struct {
	// name is what a message calls one use of it, such as "shortcode".
	name string

	// active says that a site's build runs it, or pulls in another file for it.
	// Active syntax is the owner's. Inert syntax only shapes the page.
	active bool

	// escape says what written text must escape, so as not to be read as it.
	escape escapeRule
}
