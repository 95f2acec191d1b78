//go:build !unix

package pgtest

import "testing"

// Start skips the test: the server is started only on Unix.
func Start(t testing.TB) string {
	t.Skip("it starts PostgreSQL, which it does only on Unix")
	return ""
}
