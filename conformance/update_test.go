package conformance

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestUpdateRewritesOnlyWhatIsListed(t *testing.T) {
	const before = `[
{"id":"stale","note":"kept","editors":[
  {"id":"a","html":"<p>"}
],"steps":[
  {"call":"echo","args":{"ok":true,"unlisted":1,"n":2,"m":[{"h":"k1","x":0},{"h":"k2","x":0}]},"result":{"n":1,"m":[{"h":"$1"}]},"html":{"a":"old"}},
  {"call":"echo","args":{"ok":true,"h":"k3"},"result":{"h":"$2"}},
  {"call":"x"}
]},
{"id":"skipped","steps":[
  {"author":"undo","html":{"a":"old"}}
]}
]
`
	const after = `[
{"id":"stale","note":"kept","editors":[
  {"id":"a","html":"<p>"}
],"steps":[
  {"call":"echo","args":{"ok":true,"unlisted":1,"n":2,"m":[{"h":"k1","x":0},{"h":"k2","x":0}]},"result":{"n":2,"m":[{"h":"$1"},{"h":"$3"}]},"html":{"a":"<p>"}},
  {"call":"echo","args":{"ok":true,"h":"k3"},"result":{"h":"$2"}},
  {"call":"x"}
]},
{"id":"skipped","steps":[
  {"author":"undo","html":{"a":"old"}}
]}
]
`
	const current = `{ "id": "current", "steps": [{"call": "x", "result": {"ok": true}}] }`
	const broken = `{"steps":[{"call":"lose"}]}`

	dir := t.TempDir()
	write := func(name, text string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	expect := func(name, want string) {
		t.Helper()
		got, err := os.ReadFile(filepath.Join(dir, name))
		if d := cmp.Diff(want, string(got)); d != "" || err != nil {
			t.Errorf("%s: %v (-want +got):\n%s", name, err, d)
		}
	}

	write("a.json", before)
	write("b.jsonl", broken)
	if _, err := Update(t.Context(), new(fake), dir); err == nil {
		t.Error("a case that cannot be played gave no error")
	}
	expect("a.json", before)

	write("b.jsonl", current)
	changed, err := Update(t.Context(), new(fake), dir, filepath.Join(dir, "a.json"))
	if err != nil || !cmp.Equal(changed, []string{"stale"}) {
		t.Errorf("changed %q, %v; want only stale", changed, err)
	}
	expect("a.json", after)
	expect("b.jsonl", current)
}
