package main

import (
	"encoding/json"
	"os/exec"
	"strings"
	"testing"
)

func TestLeanToolsFitTheirBudget(t *testing.T) {
	const budget = 11000
	for _, mode := range []string{"--write", "--ask", "--propose"} {
		cmd := exec.Command("stet", "serve", t.TempDir(), mode, "--tools", "lean")
		cmd.Env = append(cmd.Environ(), "XDG_CONFIG_HOME="+t.TempDir())
		cmd.Stdin = strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/list"}
`)
		out, err := cmd.Output()
		_, list, _ := strings.Cut(string(out), "\n")
		if err != nil || !json.Valid([]byte(list)) || !strings.Contains(list, `"openleaf_edit"`) {
			t.Fatalf("%s: %v: %s", mode, err, out)
		}
		t.Logf("%s: %d bytes", mode, len(list))
		if len(list) > budget {
			t.Errorf("with %s the list has %d bytes, past %d", mode, len(list), budget)
		}
	}
}

func TestOfficialClientsUseLeanTools(t *testing.T) {
	for _, era := range []string{"old", "new"} {
		for _, transport := range []string{"stdio", "http"} {
			t.Run(era+"/"+transport, func(t *testing.T) {
				t.Parallel()
				dir := t.TempDir()
				path := writeFile(t, dir, "a.md", "# Terms\n\nFree for\n__30 days__.\n")
				runClient(t, "lean.js", era, transport, dir, "--write", "--tools", "lean", "--prefix", "docs_")
				if got, want := readFile(t, path), "# Terms\n\nFree for\n__60 days__.\n"; got != want {
					t.Errorf("the file is %q, want %q", got, want)
				}
			})
		}
	}
}
