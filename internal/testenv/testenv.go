// Package testenv finds what some tests need beyond Go: shared data and
// programs. A test skips where that is missing, unless STET_REQUIRE_ALL is
// set, as it is in .ci/run, in which case it fails.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Missing skips the test, or fails it where everything must run.
func Missing(t testing.TB, format string, args ...any) {
	t.Helper()
	if os.Getenv("STET_REQUIRE_ALL") != "" {
		t.Fatalf(format, args...)
	}
	t.Skipf(format, args...)
}

// Data returns the path of a file or folder below $STET_TESTDATA.
func Data(t testing.TB, elem ...string) string {
	t.Helper()
	root := os.Getenv("STET_TESTDATA")
	if root == "" {
		Missing(t, "STET_TESTDATA is unset; it names the folder that holds corpus/ and prosemirror/")
	}
	return filepath.Join(append([]string{root}, elem...)...)
}

// Files returns the files below $STET_TESTDATA that match pattern. It fails
// the test if there are none.
func Files(t testing.TB, pattern string) []string {
	t.Helper()
	files, err := filepath.Glob(Data(t, pattern))
	if err != nil || len(files) == 0 {
		t.Fatalf("no test data matches %s (error: %v)", pattern, err)
	}
	return files
}

// Program returns the path of a program on PATH.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, "%s is not on PATH", name)
	}
	return path
}
