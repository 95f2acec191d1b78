package bridge

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestViewToolsKeepTheBudgets(t *testing.T) {
	s := NewSession(nil)
	if _, err := s.Handle("start", []byte("{}")); err != nil {
		t.Fatal(err)
	}
	added := s.visual.Tools()[len(s.plain.Tools()):]
	if len(added) != 2 {
		t.Fatalf("a view adds %d tools, want 2", len(added))
	}
	for _, tool := range added {
		within := func(text string, budget int) {
			if n := utf8.RuneCountInString(text); n == 0 || n > budget {
				t.Errorf("%s: %q has %d characters, want 1 to %d", tool.Name, text, n, budget)
			}
		}
		within(tool.Name, 30)
		within(tool.Title, 60)
		within(tool.Description, 300)
		var input struct {
			Properties map[string]struct{ Description string }
		}
		if err := json.Unmarshal(tool.InputSchema, &input); err != nil {
			t.Fatal(err)
		}
		for _, p := range input.Properties {
			within(p.Description, 150)
		}
	}
}

func TestBadMessages(t *testing.T) {
	s := NewSession(nil)
	for _, m := range []struct{ method, params, want string }{
		{"start", `{}`, ""},
		{"open", `{"id":"a","html":"<p>a</p>"}`, ""},
		{"open", `{"file":"a.txt"}`, "not an HTML or Markdown file"},
		{"open", `{"schema":{"nodes":[]},"doc":{}}`, "invalid schema"},
		{"html", `{"id":"b"}`, `no editor has the id "b"`},
		{"dance", `{"id":"a"}`, `no message "dance"`},
		{"threads", `{"id":"a"}`, "needs the option"},
		{"setProposing", `{"on":true}`, "needs the option proposals"},
		{"grants", `{}`, "need the option approve"},
		{"edit", `{"id":"a","from":"1"}`, "cannot unmarshal"},
	} {
		_, err := s.Handle(m.method, []byte(m.params))
		if (err == nil) != (m.want == "") || err != nil && !strings.Contains(err.Error(), m.want) {
			t.Errorf("%s %s: got the error %v, want %q", m.method, m.params, err, m.want)
		}
	}
}
