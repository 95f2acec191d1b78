package folder_test

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/stet-engine/stet/editor/review"
	"github.com/stet-engine/stet/tools"
	"github.com/stet-engine/stet/tools/folder"
)

type tree = map[string]string

// newSite serves files in a new working folder, with a desk.
func newSite(t *testing.T, files tree, opts tools.Options) (served, *review.Desk) {
	t.Chdir(t.TempDir())
	for name, text := range files {
		write(t, name, text)
	}
	opts.Review = review.New(review.Memory(), review.Options{})
	return serve(t, autoSave, opts, "."), opts.Review
}

// wantTree checks all files: each is as the last of layers that has it says, or with "" is gone.
func wantTree(t *testing.T, layers ...tree) {
	t.Helper()
	want, got := tree{}, tree{}
	for _, layer := range layers {
		for name, text := range layer {
			if want[name] = text; text == "" {
				delete(want, name)
			}
		}
	}
	check(t, fs.WalkDir(os.DirFS("."), ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && d.Type().IsRegular() {
			data, _ := os.ReadFile(name)
			got[name] = string(data)
		}
		return err
	}))
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("the files differ (-want +got):\n%s", diff)
	}
}

func (s served) revertLatest(desk *review.Desk) error {
	runs, err := s.Runs(s.t.Context(), desk)
	check(s.t, err)
	i := slices.IndexFunc(runs, func(r folder.Run) bool { return !r.Reverted })
	_, err = s.Revert(s.t.Context(), desk, runs[i], folder.RevertOptions{})
	return err
}

func rename(under string) args {
	return args{"under": under, "ops": []args{{"op": "replace", "text": "Acme", "all": true, "html": "Zen"}}}
}

var (
	acme = tree{"a.md": "Acme  and *Acme*.\n\nEnd.\n", "sub/b.html": "<P>Buy &#65;cme</P>", "sub/c.md": "Acme\r\n", "other.md": "None.\n"}
	zen  = tree{"a.md": "Zen  and *Zen*.\n\nEnd.\n", "sub/b.html": "<P>Buy Zen</P>", "sub/c.md": "Zen\r\n"}
)

func TestUnderIsOneRun(t *testing.T) {
	s, desk := newSite(t, acme, tools.Options{})
	handle := s.call("", "find_text", args{"id": "a.md", "text": "End"}).Matches[0].Handle
	if got := s.call("", "edit", rename(".")).Files; len(got) != 3 || got[0].Count != 2 {
		t.Errorf("the files are %v", got)
	}
	wantTree(t, acme, zen)
	runs, err := s.Runs(t.Context(), desk)
	if err != nil || len(runs) != 1 || len(runs[0].Files) != 3 {
		t.Fatalf("the runs are %v (%v)", runs, err)
	}
	s.call("", "replace_at", args{"id": "a.md", "handle": handle, "html": "Bye"})

	write(t, "sub/c.md", "Mine\r\n")
	if _, err := s.Revert(t.Context(), desk, runs[0], folder.RevertOptions{}); !errors.Is(err, review.ErrConflict) {
		t.Errorf("reverting over an edit: %v", err)
	}
	wantFile(t, "sub/b.html", zen["sub/b.html"])
	write(t, "sub/c.md", "Zen\r\n")
	_, err = s.Revert(t.Context(), desk, runs[0], folder.RevertOptions{})
	check(t, err)
	wantTree(t, acme, tree{"a.md": "Acme  and *Acme*.\n\nBye.\n"})
}

func TestUnderWaitsForAManualSave(t *testing.T) {
	newSite(t, acme, tools.Options{})
	s := serve(t, folder.Options{}, tools.Options{}, ".")
	s.call("", "edit", rename("."))
	s.call(tools.Refused, "create_file", args{"id": "new.md", "markdown": "New"})
	s.call(tools.NoMatch, "edit", rename("."))
	wantTree(t, acme)
	s.call("", "save", args{"id": "a.md"})
	wantTree(t, acme, tree{"a.md": zen["a.md"]})
}

// Two servers each add to their own line of every file, by the folder and by the file.
func TestUnderLosesNothingBesideOtherWriters(t *testing.T) {
	const start, rounds = "A.\n\nB.\n\nC.\n", 5
	t.Chdir(t.TempDir())
	write(t, "x.md", start, "y.md", start)
	desk := func() tools.Options { return tools.Options{Review: review.New(review.Folder("."), review.Options{})} }
	one, other := serve(t, autoSave, desk(), "."), serve(t, autoSave, desk(), ".")
	grow := func(text string) []args {
		return []args{{"op": "insert", "text": text, "all": true, "position": "after", "html": "x"}}
	}
	var writers sync.WaitGroup
	for range rounds {
		writers.Go(func() { one.call("", "edit", args{"under": ".", "ops": grow("A")}) })
		writers.Go(func() { other.call("", "edit", args{"under": ".", "ops": grow("B")}) })
		writers.Go(func() { one.call("", "edit", args{"id": "x.md", "ops": grow("C")}) })
		writers.Go(func() { other.call("", "edit", args{"id": "y.md", "ops": grow("C")}) })
	}
	writers.Wait()
	for _, name := range []string{"x.md", "y.md"} {
		wantFile(t, name, strings.ReplaceAll(start, ".", strings.Repeat("x", rounds)+"."))
	}
}

func TestFieldsAndMetaAcrossFiles(t *testing.T) {
	files := tree{"posts/a.md": "---\ntitle: Acme # hi\n---\n[a](https://old.org/a)\n", "posts/b.md": "---\ntitle: B\n---\nAcme\n"}
	s, desk := newSite(t, files, tools.Options{Proposals: true})
	s.call("", "edit", args{"under": "posts", "ops": []args{
		{"op": "replace", "text": "Acme", "all": true, "in": []string{"text", "fields"}, "plain": "Zen"},
		{"op": "replace", "text": `old\.(org)`, "regex": true, "all": true, "in": []string{"addresses"}, "plain": "new.$1"},
		{"op": "set", "scope": "document", "meta": args{"draft": true}},
	}})
	s.call("", "create_file", args{"id": "c.md", "markdown": "# C\n", "meta": args{"title": "C"}})
	s.call("", "create_file", args{"id": "d.html", "html": "<p>D</p>", "meta": args{"title": "Dee"}})
	s.call(tools.PreservedRegion, "create_file", args{"id": "e.md", "plain": "E", "meta": args{"layout": "x"}})
	all, err := s.Proposals(t.Context(), desk)
	check(t, err)
	for _, p := range all {
		_, err := s.Accept(t.Context(), desk, p)
		check(t, err)
	}
	if page, _ := os.ReadFile("d.html"); !strings.Contains(string(page), "<title>Dee</title>\n</head>\n<body>\n<p>D</p>\n</body>") {
		t.Errorf("the page is %q", page)
	}
	check(t, s.revertLatest(desk))
	wantTree(t, tree{"posts/a.md": "---\ntitle: Zen # hi\ndraft: true\n---\n[a](https://new.org/a)\n",
		"posts/b.md": "---\ntitle: B\ndraft: true\n---\nZen\n", "c.md": "---\ntitle: C\n---\n\n# C\n"})
}

func TestUnderTakesAFolderOrAGlob(t *testing.T) {
	for under, changed := range map[string][]string{"./sub/": {"sub/b.html", "sub/c.md"}, "*.md": {"a.md"}, "**/*.md": {"a.md", "sub/c.md"}} {
		s, _ := newSite(t, acme, tools.Options{})
		s.call("", "edit", rename(under))
		want := tree{}
		for _, id := range changed {
			want[id] = zen[id]
		}
		wantTree(t, acme, want)
	}
}

func TestUnderChangesAllOrNone(t *testing.T) {
	denyWrite := func(r tools.Request) bool { return r.ReadOnly || r.Editor != "sub/c.md" }
	denyAll := func(r tools.Request) bool { return r.Editor != "other.md" }
	with := func(name string, value any) args { a := rename("."); a[name] = value; return a }
	for name, c := range map[string]struct {
		more  tree
		allow func(tools.Request) bool
		args  args
		want  tools.Token
	}{
		"dry run":        {args: with("dry_run", true)},
		"gate":           {allow: denyWrite, args: rename("."), want: tools.Refused},
		"hidden file":    {allow: denyAll, args: rename("."), want: tools.Refused},
		"merge conflict": {more: tree{"z.md": "<<<<<<< a\nAcme\n=======\nB\n>>>>>>> b\n"}, args: rename("."), want: tools.Refused},
		"not all":        {args: args{"under": "sub", "ops": []args{{"op": "delete", "text": "Acme"}}}, want: tools.AmbiguousMatch},
		"second op":      {args: with("ops", append(rename("")["ops"].([]args), args{"op": "delete", "text": "nowhere"})), want: tools.NoMatch},
		"id too":         {args: with("id", "a.md"), want: tools.InvalidArgument},
		"outside":        {args: rename(".."), want: tools.InvalidArgument},
	} {
		t.Run(name, func(t *testing.T) {
			s, _ := newSite(t, acme, tools.Options{Allow: c.allow})
			for name, text := range c.more {
				write(t, name, text)
			}
			s.call(c.want, "edit", c.args)
			wantTree(t, acme, c.more)
		})
	}
}

func TestUnderIsOneApproval(t *testing.T) {
	for name, c := range map[string]struct {
		answer    review.Answer
		meanwhile tree
		want      tools.Token
		result    tree
	}{
		"allowed":        {review.Once, tree{"other.md": "Still none.\n"}, "", zen},
		"denied":         {review.Deny, nil, tools.Refused, nil},
		"more to change": {review.Once, tree{"other.md": "Acme too.\n"}, tools.Refused, nil},
	} {
		t.Run(name, func(t *testing.T) {
			var asks []string
			approvals := review.NewApprovals(func(_ context.Context, ask review.Ask) (review.Answer, error) {
				asks = append(asks, ask.String())
				for name, text := range c.meanwhile {
					write(t, name, text)
				}
				return c.answer, nil
			}, nil)
			s, _ := newSite(t, acme, tools.Options{Approvals: approvals})
			s.call(c.want, "edit", rename("."))
			if len(asks) != 1 || !strings.Contains(asks[0], "sub/b.html, line 1\n- <P>Buy &#65;cme</P>\n+ <P>Buy Zen</P>") {
				t.Errorf("the asks are %q", asks)
			}
			wantTree(t, acme, c.meanwhile, c.result)
		})
	}
}

func TestUnderIsOneProposal(t *testing.T) {
	s, desk := newSite(t, acme, tools.Options{Proposals: true})
	s.call("", "edit", rename("."))
	s.call("", "submit_proposal", args{"id": "a.md", "summary": "Rename"})
	s.call("", "create_file", args{"id": "new.md", "markdown": "New."})
	s.call("", "move_file", args{"id": "other.md", "to": "moved.md"})
	wantTree(t, acme)
	all, err := s.Proposals(t.Context(), desk)
	if err != nil || len(all) != 3 || all[0].Summary != "Rename" {
		t.Fatalf("the proposals are %v (%v)", all, err)
	}

	write(t, "sub/c.md", "Mine\r\n")
	if _, err := s.Accept(t.Context(), desk, all[0]); !errors.Is(err, review.ErrConflict) {
		t.Errorf("accepting over an edit: %v", err)
	}
	wantFile(t, "a.md", acme["a.md"])
	write(t, "sub/c.md", "Acme\r\n\r\nMine\r\n")
	for _, p := range []review.FolderProposal{all[0], all[2]} {
		_, err = s.Accept(t.Context(), desk, p)
		check(t, err)
	}
	check(t, s.Reject(t.Context(), desk, all[1]))
	wantTree(t, acme, zen, tree{"sub/c.md": "Zen\r\n\r\nMine\r\n", "other.md": "", "moved.md": "None.\n"})
	if _, err := s.Accept(t.Context(), desk, all[1]); !errors.Is(err, review.ErrNotFound) {
		t.Errorf("accepting what was rejected: %v", err)
	}
}

func TestCreateAndMoveStayInsideAndOverwriteNothing(t *testing.T) {
	files := tree{"a.md": "A\n", "b.md": "B\n", ".gitignore": "out/\n", ".git/HEAD": "ref: refs/heads/main\n", "site/hugo.toml": "\n"}
	s, desk := newSite(t, files, tools.Options{Allow: func(r tools.Request) bool { return r.Editor != "denied.md" }})
	write(t, "link", "-> "+t.TempDir())
	for id, want := range map[string]tools.Token{"b.md": tools.Refused, "../x.md": tools.Refused, "/x.md": tools.Refused, ".github/x.md": tools.Refused,
		"out/x.md": tools.Refused, "link/x.md": tools.Refused, "b.md/x.md": tools.Refused, "denied.md": tools.Refused, "x.js": tools.InvalidArgument} {
		s.call(want, "create_file", args{"id": id, "markdown": "X"})
		s.call(want, "move_file", args{"id": "a.md", "to": id})
	}
	s.call(tools.InvalidArgument, "move_file", args{"id": "a.md", "to": "a.html"})
	s.call(tools.Refused, "move_file", args{"id": "a.md", "to": "a.mdx"})
	s.call(tools.Refused, "move_file", args{"id": "a.md", "to": "site/a.md"})
	s.call(tools.RejectedContent, "create_file", args{"id": "site/x.md", "markdown": "{{< run >}}"})
	wantTree(t, files)

	s.call("", "create_file", args{"id": "./new/c.md", "markdown": "Title\n=====\n\n* one\n"})
	s.call("", "create_file", args{"id": "d.html", "html": "<p>D<script>x()</script></p>"})
	s.call("", "move_file", args{"id": "a.md", "to": "new/a.md"})
	wantFile(t, "new/c.md", "Title\n=====\n\n* one\n")
	if got := s.read("d.html"); strings.TrimSpace(got) != "D" {
		t.Errorf("the page says %q", got)
	}
	write(t, "new/a.md", "A\n\nMine\n")
	for range 3 {
		check(t, s.revertLatest(desk))
	}
	wantTree(t, files, tree{"a.md": "A\n\nMine\n"})

	s.call("", "create_file", args{"id": "e.md", "markdown": "E"})
	write(t, "e.md", "E\n\nMine\n")
	if err := s.revertLatest(desk); !errors.Is(err, review.ErrConflict) {
		t.Errorf("removing an edited file: %v", err)
	}
}

func TestThreadsFollowAFolderEditAndAMove(t *testing.T) {
	s, _ := newSite(t, acme, tools.Options{Comments: true})
	s.call("", "add_comment", args{"id": "sub/b.html", "text": "Buy Acme", "body": "Why?"})
	s.call("", "edit", rename("."))
	s.call("", "move_file", args{"id": "sub/b.html", "to": "b.html"})
	if got := s.set.Call(t.Context(), "openleaf_get_view", []byte(`{"id":"b.html"}`)).String(); !strings.Contains(got, `"text":"Buy Zen","gone":false`) {
		t.Errorf("the view is %s", got)
	}
}

func TestFileThatIsAwayForASaveIsWaitedFor(t *testing.T) {
	s, _ := newSite(t, tree{"a.md": "One\n"}, tools.Options{})
	for _, edit := range [][2]string{{"One", "Two"}, {"Two", "Three"}} { // closed, and then open
		check(t, os.Rename("a.md", "a.md~"))
		back := make(chan error)
		time.AfterFunc(20*time.Millisecond, func() { back <- os.Rename("a.md~", "a.md") })
		s.replace("a.md", edit[0], edit[1])
		check(t, <-back)
	}
	wantFile(t, "a.md", "Three\n")
}

// brokenBy calls a tool, and returns the links that its result lists as broken.
func (s served) brokenBy(tool string, a args) []folder.BrokenLink {
	s.t.Helper()
	data, _ := json.Marshal(a)
	reply := s.set.Call(s.t.Context(), tools.DefaultPrefix+tool, data)
	var result struct {
		Broken []folder.BrokenLink `json:"broken_links"`
	}
	if err := json.Unmarshal(reply.JSON, &result); err != nil || reply.Error != "" {
		s.t.Fatalf("%s answered %s (%v)", tool, reply, err)
	}
	return result.Broken
}
