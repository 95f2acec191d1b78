// Package schemas holds the built-in schemas.
//
// Each function returns the same immutable schema every time.
package schemas
