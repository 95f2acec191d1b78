package conformance

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"
)

func TestReadFindsEachCaseAndItsLine(t *testing.T) {
	a, b := `{"id":"a","steps":[]}`, `{"id":"b","steps":[]}`
	for name, tt := range map[string]struct{ text, want string }{
		"plain":            {a + "\n" + b + "\n", "a:1 b:2 "},
		"as Windows saves": {"\uFEFF" + a + "\r\n\r\n \r\n" + b, "a:1 b:4 "},
		"UTF-16":           {"\xff\xfe" + strings.Join(strings.Split(a, ""), "\x00") + "\x00", "a:1 "},
		"array":            {"\uFEFF\n[\n" + a + ",\n\n" + b + "\n]\n", "a:3 b:5 "},
		"spread out":       {"{\"id\":\"a\",\n\"steps\":[]}\n" + b, "a:1 b:3 "},
		"empty":            {"\n", ""},
	} {
		t.Run(name, func(t *testing.T) {
			cases, err := Read(iotest.OneByteReader(strings.NewReader(tt.text)), "f")
			got := ""
			for _, c := range cases {
				got += fmt.Sprintf("%s:%d ", c.ID, c.Line)
			}
			if got != tt.want || err != nil {
				t.Errorf("got %q, %v; want %q", got, err, tt.want)
			}
		})
	}
}

func TestReadLongLine(t *testing.T) {
	long := strings.Repeat("x", 1<<20)
	if got := mustRead(t, `{"editors":[{"html":"`+long+`"}],"steps":[]}`)[0].Editors[0].HTML; got != long {
		t.Errorf("read %d bytes of %d", len(got), len(long))
	}
}

func TestReadErrors(t *testing.T) {
	good := `{"steps":[]}` + "\n\n"
	for text, want := range map[string]string{
		good + `{"steps":[}`:                            "f:3: invalid JSON",
		good + `}`:                                      "f:3: invalid JSON",
		good + "{\"steps\":[\n" + good:                  "f:3: the input ends",
		good + `[1]`:                                    "f:3: a case must be a JSON object",
		good + `{"id":"a"}`:                             `f:3: a case needs "steps"`,
		good + `{"id":1,"steps":[]}`:                    `f:3: "id" cannot be a JSON number`,
		good + `{"policy":"open","steps":[]}`:           `f:3: policy "open"`,
		good + `{"steps":[{"call":"x"},{}]}`:            `f:3: step 1: a step needs either`,
		good + `{"steps":[{"author":"mount"}]}`:         `f:3: step 0: a mount needs`,
		good + `{"steps":[{"call":"x","html":"a"}]}`:    `f:3: step 0: snapshot "html"`,
		good + `{"steps":[{"author":"edit","to":"1"}]}`: `f:3: step 0: "to" cannot be a JSON string`,
		good + "{\"id\":\"\xe9\",\"steps\":[]}":         "f:3: the case is not UTF-8",
		"[\n" + good:                                    "f:4: the input ends",
		"[\n" + good + good + "]":                       "f:4: ",
	} {
		if _, err := Read(strings.NewReader(text), "f"); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("Read(%q) = %v, want %s…", text, err, want)
		}
	}
}

func TestLoad(t *testing.T) {
	dir := t.TempDir()
	if _, err := Load(dir); err == nil {
		t.Error("an empty directory gave no error")
	}
	for name, text := range map[string]string{"a.JSONL": `{"steps":[]}`, "b.json": `[{"steps":[]}]`, "notes.txt": "no case"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	cases, err := Load(dir, filepath.Join(dir, "b.json"))
	if err != nil || len(cases) != 3 || cases[0].File != filepath.Join(dir, "a.JSONL") {
		t.Errorf("got %d cases, %v; want 3, from a.JSONL first", len(cases), err)
	}
}
