package tools_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/editor/review"
	"github.com/stet-engine/stet/tools"
)

func reviewing() tools.Options {
	return tools.Options{Review: review.New(review.Memory(), review.Options{}), Comments: true, Proposals: true}
}

func TestReviewCatalog(t *testing.T) {
	args := map[string]string{"add_comment": `,"text":"word","scope":"block","body":"x"`, "reply_to_thread": `,"thread":1,"body":"x"`,
		"resolve_thread": `,"thread":1`, "reopen_thread": `,"thread":1`, "submit_proposal": `,"summary":"x"`, "discard_draft": ``, "get_view": ``}
	e := openEditor(t, "a.html", "<h1>SECRET word</h1>")
	set := tools.New(reviewing(), e)
	ask(t, set, "add_comment", `{"id":"doc","text":"SECRET","body":"x"}`)
	for _, tool := range set.Tools() {
		name := strings.TrimPrefix(tool.Name, tools.DefaultPrefix)
		more, ours := args[name]
		if delete(args, name); !ours {
			continue
		}
		var schema struct {
			Properties map[string]struct{ Description string }
		}
		if err := json.Unmarshal(tool.InputSchema, &schema); err != nil {
			t.Fatal(err)
		}
		for field, p := range schema.Properties {
			if p.Description == "" || len(p.Description) > 150 {
				t.Errorf("%s.%s has a description of %d characters", name, field, len(p.Description))
			}
		}
		if len(tool.Name) > 30 || tool.Title == "" || len(tool.Description) > 300 || !strings.Contains(set.Guide(), "### "+tool.Name) {
			t.Errorf("%s (%q) has a description of %d characters, or is not in the guide", tool.Name, tool.Title, len(tool.Description))
		}
		ask(t, set, "edit", `{"id":"doc","ops":[{"op":"insert","scope":"document","position":"after","html":"more"}]}`)
		reply := tool.Handler(t.Context(), json.RawMessage(`{"id":"doc"`+more+`}`))
		quotes := strings.Contains(reply.String(), "SECRET")
		if reply.Error != "" || quotes != tool.Annotations.UntrustedContent || tool.Annotations.ReadOnly != (name == "get_view") {
			t.Errorf("%s says %+v, and answers %s", name, tool.Annotations, reply)
		}
	}
	if len(args) > 0 || string(e.Bytes()) != "<h1>SECRET word</h1>" {
		t.Errorf("missing from the catalog: %v; the document is %q", args, e.Bytes())
	}
}

func TestDraftsAreApart(t *testing.T) {
	set := tools.New(reviewing(), openEditor(t, "a.md", "one two\n"))
	h := ask(t, set, "find_text", `{"id":"doc","text":"one"}`).Matches[0].Handle
	ask(t, set, "replace_at", `{"id":"doc","handle":%q,"html":"1"}`, h)
	if a := ask(t, set, "replace_at", `{"id":"doc","handle":%q,"html":"2"}`, h); a.Error != "stale-handle" {
		t.Errorf("a handle that the draft spent gave %+v", a)
	}
	other := set.As("other")
	if a := ask(t, other, "get_document", `{"id":"doc"}`); a.HTML != "<p>one two</p>" {
		t.Errorf("another agent reads %q", a.HTML)
	}
	if a := ask(t, other, "submit_proposal", `{"id":"doc"}`); a.Error != "refused" {
		t.Errorf("another agent submitted: %+v", a)
	}
}

func TestLongThreadsFitTheCap(t *testing.T) {
	opts := reviewing()
	opts.MaxChars = tools.MinMaxChars
	set := tools.New(opts, openEditor(t, "a.md", "one\n"))
	body := strings.Repeat("x", review.MaxBody)
	for range 3 {
		ask(t, set, "add_comment", `{"id":"doc","text":"one","body":%q}`, body)
		ask(t, set, "reply_to_thread", `{"id":"doc","thread":1,"body":%q}`, body)
	}
	reply := set.Call(t.Context(), "openleaf_get_view", nil).String()
	if doc.Units(reply) > tools.MinMaxChars || !strings.Contains(reply, `"earlier_comments":3`) || !strings.Contains(reply, `"truncated":true`) {
		t.Errorf("the overview has %d characters: %s", doc.Units(reply), reply)
	}
}

func TestHostToolsAskAsThemselves(t *testing.T) {
	ran := false
	extra := []tools.Definition{{Name: "publish", Title: "Publish", Annotations: tools.Annotations{Consequential: true}, Input: tools.Object(tools.EditorID()),
		Run: func(context.Context, *tools.Call) (any, error) { ran = true; return struct{}{}, nil },
	}, {Name: "trim", Annotations: tools.Annotations{Consequential: true}, Input: tools.Object(tools.EditorID()), UsesWrite: true,
		Run: func(ctx context.Context, c *tools.Call) (any, error) {
			c.Tool = "openleaf_edit"
			_, err := c.Write(ctx, editor.Op{Kind: editor.Delete, Target: editor.Target{Text: " two"}})
			return struct{}{}, err
		},
	}}
	var asked []string
	approvals := review.NewApprovals(func(_ context.Context, a review.Ask) (review.Answer, error) {
		if asked = append(asked, fmt.Sprint(a)); a.Tool == "openleaf_edit" {
			return review.Always, nil
		}
		return review.Deny, nil
	}, nil)
	set := tools.New(tools.Options{Approvals: approvals, Extra: extra}, openEditor(t, "a.md", "one two\n"))
	ask(t, set, "edit", `{"id":"doc","ops":[{"op":"replace","text":"one","html":"1"}]}`)
	for _, tool := range []string{"trim", "publish"} {
		if a := ask(t, set, tool, `{"id":"doc"}`); a.Error != "refused" || ran {
			t.Errorf("%s was denied, and gave %+v", tool, a)
		}
	}
	want := []string{"Allow openleaf_trim on \"doc\"?\n\n@@ block 1\n- 1 two\n+ 1\n", "Allow openleaf_publish on \"doc\"?\n\nPublish: {\"id\":\"doc\"}\n"}
	if !slices.Equal(asked[1:], want) {
		t.Errorf("asked %q, want %q", asked[1:], want)
	}

	opts := reviewing()
	opts.Extra = extra
	e := openEditor(t, "a.md", "one two\n")
	set = tools.New(opts, e)
	if ask(t, set, "publish", `{"id":"doc"}`).Error != "unknown-tool" || !ask(t, set, "trim", `{"id":"doc"}`).OK || string(e.Bytes()) != "one two\n" {
		t.Errorf("a host's tool got past the draft: %q", e.Bytes())
	}
}

func TestRemovalEndsAnAsk(t *testing.T) {
	var set *tools.Set
	ended := make(chan struct{})
	approvals := review.NewApprovals(func(ctx context.Context, _ review.Ask) (review.Answer, error) {
		defer close(ended)
		set.Remove("doc")
		<-ctx.Done()
		return review.Always, nil
	}, nil)
	e := openEditor(t, "a.md", "one two\n")
	set = tools.New(tools.Options{Approvals: approvals}, e)
	a := ask(t, set, "edit", `{"id":"doc","ops":[{"op":"delete","text":"one"}]}`)
	<-ended
	if grants, _ := approvals.Grants().List(); a.Error != "refused" || len(grants) > 0 || string(e.Bytes()) != "one two\n" {
		t.Errorf("got %+v, with the grants %v and the text %q", a, grants, e.Bytes())
	}
}

func TestResumeAfterARestart(t *testing.T) {
	store := review.Memory()
	start := func() *tools.Set {
		return tools.New(tools.Options{Review: review.New(store, review.Options{}), Proposals: true}, openEditor(t, "a.md", "one two\n"))
	}
	ask(t, start(), "edit", `{"id":"doc","ops":[{"op":"replace","text":"one","html":"1"}]}`)
	set := start()
	if reply := set.Call(t.Context(), "openleaf_resume_draft", []byte(`{"id":"doc","proposal":1}`)).String(); !strings.Contains(reply, `"staged":1`) {
		t.Errorf("resuming gave %s", reply)
	}
	if a := ask(t, set, "get_document", `{"id":"doc"}`); a.HTML != "<p>1 two</p>" {
		t.Errorf("the draft reads %q", a.HTML)
	}
}

func TestOverviewOfADamagedStore(t *testing.T) {
	dir, opts := t.TempDir(), reviewing()
	opts.Review = review.New(review.Folder(dir), review.Options{})
	set := tools.New(opts, openEditor(t, "a.md", "# Title\n"))
	ask(t, set, "add_comment", `{"id":"doc","text":"Title","body":"x"}`)
	ask(t, set, "edit", `{"id":"doc","ops":[{"op":"insert","text":"Title","position":"after","html":"s"}]}`)
	for _, kind := range []string{"threads", "proposals"} {
		files, _ := filepath.Glob(filepath.Join(dir, ".stet", "*."+kind+".json"))
		if err := os.WriteFile(files[0], []byte("{"), 0o600); err != nil {
			t.Fatal(err)
		}
		reply := set.Call(t.Context(), "openleaf_get_view", nil).String()
		for part, want := range map[string]bool{`"ok":true`: true, `"text":"Titles"`: true, `"` + kind + `_error":`: true, "is damaged": true, `"` + kind + `":`: false} {
			if strings.Contains(reply, part) != want {
				t.Errorf("with damaged %s, looking for %s in %s", kind, part, reply)
			}
		}
	}
}
