// Package vectors reads, for tests, the calls and results recorded from
// ProseMirror's own test suites.
package vectors

import (
	"bytes"
	"encoding/json"
	"os"
	"reflect"
	"testing"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/testenv"
)

func read(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(testenv.Data(t, "prosemirror", name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// Run runs test on each vector of a file, as a subtest. The file must have want of them.
func Run[V any](t *testing.T, name string, want int, test func(*testing.T, V)) {
	t.Helper()
	count := 0
	for line := range bytes.Lines(read(t, name)) {
		var head struct{ ID string }
		var v V
		for _, into := range []any{&head, &v} {
			if err := json.Unmarshal(line, into); err != nil {
				t.Fatal(err)
			}
		}
		count++
		t.Run(head.ID, func(t *testing.T) { test(t, v) })
	}
	if count != want {
		t.Errorf("%s has %d vectors, want %d", name, count, want)
	}
}

// Schemas returns the schemas of the vectors, by name.
func Schemas(t *testing.T) map[string]*doc.Schema {
	t.Helper()
	var specs map[string]json.RawMessage
	err := json.Unmarshal(read(t, "schemas.json"), &specs)
	schemas := map[string]*doc.Schema{}
	for name, spec := range specs {
		if err == nil {
			schemas[name], err = doc.ParseSchema(spec)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return schemas
}

// Same reports whether a and b are the same JSON value.
func Same(a, b []byte) bool {
	var x, y any
	return bytes.Equal(a, b) || json.Unmarshal(a, &x) == nil && json.Unmarshal(b, &y) == nil && reflect.DeepEqual(x, y)
}

// Check fails the test unless got marshals to the JSON value want. A nil slice is an empty list.
func Check(t *testing.T, what string, got any, want []byte) {
	t.Helper()
	if v := reflect.ValueOf(got); v.Kind() == reflect.Slice && v.IsNil() {
		got = []any{}
	}
	if data, err := json.Marshal(got); err != nil || !Same(data, want) {
		t.Errorf("%s (error: %v):\n got %s\nwant %s", what, err, data, want)
	}
}
