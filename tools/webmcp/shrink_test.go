package webmcp

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/stet-engine/stet/tools/webmcp/internal/shrink"
)

func TestShrinkLeavesWhatItDoesNotKnow(t *testing.T) {
	const header = "\x00asm\x01\x00\x00\x00"
	for module, want := range map[string]error{
		header + "\x00\x21\x09producers\x02\x08language\x01\x02Go\x08go1.99.0": nil,
		header: shrink.ErrMalformed,
	} {
		file := filepath.Join(t.TempDir(), "stet.wasm")
		if err := os.WriteFile(file, []byte(module), 0o666); err != nil {
			t.Fatal(err)
		}
		err := shrinkFile(file)
		if after, _ := os.ReadFile(file); !errors.Is(err, want) || string(after) != module {
			t.Errorf("%q became %q with the error %v, want it unchanged with %v", module, after, err, want)
		}
	}
}
