package renderers

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stet-engine/stet/internal/testenv"
)

// TestSites edits real sites through "stet serve", with no set-up, and has each
// site's renderer judge the result.
func TestSites(t *testing.T) {
	dump, stet := filepath.Join(t.TempDir(), "edits.jsonl"), filepath.Join(t.TempDir(), "stet")
	check := python(t, "render_check.py", testenv.Data(t, "corpus", "sites"), "--dump", dump)
	output(t, exec.CommandContext(t.Context(), "go", "build", "-o", stet, "../../cmd/stet"))
	check.Env = append(os.Environ(), "STET_BIN="+stet)
	t.Logf("%s", output(t, check))

	records, err := os.ReadFile(dump)
	if err != nil {
		t.Fatal(err)
	}
	count := map[string]int{}
	for line := range strings.Lines(string(records)) {
		var record struct{ Verdict string }
		if err := json.Unmarshal([]byte(line), &record); err != nil {
			t.Fatal(err)
		}
		count[record.Verdict]++
		if record.Verdict == "wrong" {
			t.Errorf("silently wrong: %s", line)
		}
	}
	phrases := count["found"] + count["missed"]
	edits := count["right"] + count["unfound"] + count["refused"] + count["wrong"]
	if phrases < 1000 || edits < 1000 {
		t.Fatalf("only %d phrases and %d edits were tried", phrases, edits)
	}
	if 100*count["found"] < 99*phrases {
		t.Errorf("%d of %d phrases were found; want 99%%", count["found"], phrases)
	}
	if 1000*count["right"] < 985*edits {
		t.Errorf("%d of %d edits were right; want 98.5%%", count["right"], edits)
	}
}
