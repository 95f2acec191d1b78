package htmltest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/internal/testenv"
	"github.com/stet-engine/stet/tools"
)

// edit applies ops, a JSON array, to a file. It returns the result, or the error's token.
func edit(t *testing.T, name, source, ops string) (saved []byte, refusal string) {
	t.Helper()
	e, err := editor.OpenBytes(name, []byte(source), editor.Options{ID: "doc"})
	if err != nil {
		t.Fatal(err)
	}
	reply := tools.New(tools.Options{}, e).Call(t.Context(), "openleaf_edit", []byte(`{"id":"doc","ops":`+ops+`}`))
	return e.Bytes(), string(reply.Error)
}

func needModules(t *testing.T) {
	if _, err := os.Stat("node_modules/vue"); err != nil {
		testenv.Missing(t, "run npm ci in internal/htmltest")
	}
}

// A block is what WordPress's parser finds. Markup in no block has no name.
type block struct {
	BlockName   string
	Attrs       map[string]any
	InnerBlocks []block
	InnerHTML   string
}

func parsePosts(t *testing.T, posts []string) (blocks [][]block) {
	cmd := exec.CommandContext(t.Context(), testenv.Program(t, "node"), "wordpress.js")
	input, _ := json.Marshal(posts)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(input), os.Stderr
	output, err := cmd.Output()
	if err == nil {
		err = json.Unmarshal(output, &blocks)
	}
	if err != nil {
		t.Fatal(err)
	}
	return blocks
}

// fault returns how b, less its inner blocks, differs from what its marker says, or "".
func (b block) fault() string {
	list, level := "ul", any(2)
	if b.Attrs["ordered"] == true {
		list = "ol"
	}
	if b.Attrs["level"] != nil {
		level = b.Attrs["level"]
	}
	const text = `(?:[^<]|</?(?:a|strong|em|br|img|code)\b[^>]*>)`
	element := func(name, content string) string { return "<" + name + "[^>]*>" + content + "</" + name + ">" }
	pattern, known := map[string]string{
		"":                  "",
		"core/latest-posts": "",
		"core/paragraph":    element("p", text+"+"),
		"core/heading":      element(fmt.Sprint("h", level), text+"+"),
		"core/code":         element("pre", text+"+"),
		"core/list":         element(list, `\s*`),
		"core/list-item":    element("li", ".*"),
		"core/quote":        element("blockquote", `\s*`),
		"core/group":        element("div", `\s*`),
		"core/image":        element("figure", "<img[^>]*>"),
		"core/table":        element("table", ".+"),
		"core/separator":    "<hr[^>]*>",
		"core/html":         "<.+>",
	}[b.BlockName]
	markup := strings.TrimSpace(b.InnerHTML)
	start, _, _ := strings.Cut(markup, ">")
	_, class, _ := strings.Cut(start, "has-text-align-")
	align, _ := b.Attrs["align"].(string)
	textAlign, _ := b.Attrs["textAlign"].(string)
	switch {
	case !known, !regexp.MustCompile(`(?s)^` + pattern + `$`).MatchString(markup), strings.Contains(markup, "wp:"):
		return fmt.Sprintf("the block %q %v holds %q", b.BlockName, b.Attrs, markup)
	case strings.HasSuffix(pattern, `\s*</`+list+">") && len(b.InnerBlocks) == 0:
		return "a list is empty"
	case b.BlockName == "core/code": // any class is the author's own there
	case strings.Contains(start, "text-align:"), strings.Trim(class, `"`) != align+textAlign:
		return fmt.Sprintf("%s> is aligned otherwise than %v", start, b.Attrs)
	}
	for _, inner := range b.InnerBlocks {
		if fault := inner.fault(); fault != "" {
			return fault
		}
	}
	return ""
}

// opsAt returns edits of many kinds at a word of the post.
func opsAt(word string, words []string) (ops []string) {
	add := func(format string, args ...any) {
		ops = append(ops, fmt.Sprintf(`[{"text":%q,`, word)+fmt.Sprintf(format, args...)+`}]`)
	}
	for _, scope := range []string{"text", "block", "item", "section"} {
		add(`"op":"delete","scope":%q`, scope)
		for _, html := range []string{"New", "<p>New</p><p>Two</p>", "<h3>New</h3><p>Two</p>", "<ol><li>New<ul><li>Two</li></ul></li></ol>",
			"<blockquote><p>New</p></blockquote><hr>", "<pre><code>New</code></pre>", "<table><tr><td>New</td></tr></table>"} {
			add(`"op":"replace","scope":%q,"html":%q`, scope, html)
			if scope == "block" || scope == "item" {
				add(`"op":"insert","position":"after","scope":%q,"html":%q`, scope, html)
			}
		}
	}
	for _, other := range words {
		for _, scope := range []string{"block", "item", "section"} {
			add(`"op":"move","scope":%q,"to":{"text":%q,"position":"before"}`, scope, other)
		}
	}
	for _, command := range []string{"bold", "blockquote", "bulletList", "orderedList", "alignCenter", "alignRight", "indent", "outdent"} {
		add(`"op":"command","command":%q`, command)
	}
	for _, value := range []string{"p", "h2", "h4", "pre"} {
		add(`"op":"command","command":"blockType","value":%q`, value)
	}
	return ops
}

// TestWordPress makes many edits at each block of a post. After each, WordPress must
// find all markup in blocks, and each block as its marker says.
func TestWordPress(t *testing.T) {
	needModules(t)
	post, err := os.ReadFile("testdata/post.html")
	if err != nil {
		t.Fatal(err)
	}
	words := strings.Fields("Alpha Bravo Charlie Delta Echo Foxtrot Golf Hotel India Juliet Kilo Mike November")
	var made, posts []string
	for _, word := range words {
		for _, ops := range opsAt(word, words) {
			saved, refusal := edit(t, "post.html", string(post), ops)
			if refusal == "" {
				made, posts = append(made, ops), append(posts, string(saved))
			}
		}
	}
	if len(posts) < 700 {
		t.Errorf("only %d edits were made", len(posts))
	}
	for i, blocks := range parsePosts(t, posts) {
		for _, b := range blocks {
			if fault := b.fault(); fault != "" {
				t.Errorf("%s: %s", made[i], fault)
				break
			}
		}
	}
	t.Logf("%d edits", len(posts))
}
