package conformance_test

import (
	"flag"
	"testing"

	"github.com/stet-engine/stet/conformance"
	"github.com/stet-engine/stet/conformance/engine"
)

var update = flag.Bool("update", false, "rewrite the golden files to expect what the engine does")

func TestSuite(t *testing.T) {
	dirs := []string{"testdata/" + conformance.Core, "testdata/" + conformance.Extended}
	if *update {
		changed, err := conformance.Update(t.Context(), engine.Engine{}, dirs...)
		if err != nil {
			t.Fatal(err)
		}
		t.Logf("updated %d cases: %v", len(changed), changed)
	}
	// The expectations of the editor profile are ProseMirror's, so -update leaves them alone.
	cases, err := conformance.Load(append(dirs, "testdata/"+conformance.AnyEditor)...)
	if err != nil {
		t.Fatal(err)
	}
	conformance.Test(t, engine.Engine{}, cases)
}
