package markdown

// A spelling says how a dialect's renderer lets a character be written as text.
type spelling struct{}

// An escapeRule says what written text must escape for one extension.
type escapeRule struct{}
