package editor_test

import (
	"testing"

	"github.com/stet-engine/stet/editor"
)

func TestAllLeavesThePathAfterATemplateTag(t *testing.T) {
	for _, name := range []string{"a.md", "a.html"} {
		e, err := editor.OpenBytes(name, []byte("See {{ site.url }}/acme/a for acme, at {{ price }}/acme.\n"), editor.Options{})
		must(t, err)
		op := replace("acme", "zed")
		op.Target.All = true
		result, err := e.Edit(op)
		must(t, err)
		wantBytes(t, e, "See {{ site.url }}/acme/a for zed, at {{ price }}/zed.\n")
		if len(result.Skipped) != 1 {
			t.Errorf("%s: it has skipped %v", name, result.Skipped)
		}
	}
}
