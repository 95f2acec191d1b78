package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/tools"
	"github.com/stet-engine/stet/transform"
)

//go:embed demo.html
var demoArticle string

const demoID = "article.html"

func demoCommand() command {
	return command{
		name:    "demo",
		summary: "Watch an agent and a person edit an article together",
		help: `It runs the eight core tools on a built-in article, and shows each call, its
result and the bytes that changed. It touches no file.`,
		setup: plain(runDemo),
	}
}

func runDemo(ctx context.Context, con *console) error {
	e, err := editor.OpenBytes(demoID, []byte(demoArticle), editor.Options{})
	if err != nil {
		return err
	}
	d := &demo{ctx: ctx, con: con, editor: e, tools: tools.New(tools.Options{}, e), shown: e.Bytes()}
	d.heading("The file, as its owner wrote it")
	d.printFile()

	d.heading("The agent looks around")
	d.call("", "list_editors")
	d.call("", "get_capabilities")
	d.call("", "get_document")
	d.call("", "get_structure")

	d.heading("It finds text as a reader sees it, and gets handles")
	days, fax, place := d.find("30 days"), d.find("by fax"), d.find("one place")

	d.heading("Meanwhile the person edits the article")
	d.retype("The trial", "Good news: the trial")
	d.retype("by fax", "at the help desk")
	theirs := string(e.Bytes())

	d.heading("The agent's handle has followed its text")
	written := d.call("", "replace_at", "handle", days, "html", "60 days").Handle

	d.heading("A handle whose text is gone is refused")
	d.call(tools.StaleHandle, "replace_at", "handle", fax, "html", "by email")

	d.heading("Unsafe HTML is cleaned")
	d.call("", "insert_html", "handle", written, "position", "after",
		"html", `, with <a href="/terms" onclick="steal()">no card</a><script>steal()</script>`)

	d.heading("A toolbar command")
	d.call("", "apply_command", "handle", place, "command", "bold")

	d.heading("One undo takes back the agent's whole run, and keeps the person's edits")
	d.check(e.Undo())
	d.printChange()
	if string(e.Bytes()) != theirs {
		d.check(errors.New("the undo did not restore the person's version"))
	}

	d.heading("The file now")
	d.printFile()
	con.printf("\nTry it on a file of yours: stet edit FILE --find TEXT --replace TEXT --dry-run\n")
	return d.err
}

// A demo plays a scene, and remembers the first thing that did not go as told.
type demo struct {
	ctx    context.Context
	con    *console
	editor *editor.Editor
	tools  *tools.Set
	shown  []byte // the file as it was last shown
	scenes int
	err    error
}

type demoReply struct {
	Handle  string
	Matches []struct{ Handle string }
}

func (d *demo) check(err error) {
	if d.err == nil {
		d.err = err
	}
}

func (d *demo) heading(text string) {
	if d.scenes++; d.scenes > 1 {
		d.con.printf("\n")
	}
	d.con.paint(bold, fmt.Sprintf("%d. %s\n", d.scenes, text))
}

// call runs a tool on the article with pairs of names and values, and shows what
// happens. The tool must fail with want, or succeed if that is empty.
func (d *demo) call(want tools.Token, tool string, pairs ...string) (result demoReply) {
	var args doc.Attrs
	if tool != "list_editors" {
		args = args.With("id", demoID)
	}
	for i := 0; i < len(pairs); i += 2 {
		args = args.With(pairs[i], pairs[i+1])
	}
	tool = tools.DefaultPrefix + tool
	text := doc.AppendValue(nil, args)
	reply := d.tools.Call(d.ctx, tool, text)
	d.con.paint(cyan, "\n  → "+tool)
	d.con.printf(" %s\n", text)
	d.con.paint(faint, "  ← "+doc.Abbreviate(reply.String(), 420)+"\n")
	d.printChange()
	if reply.Error != want {
		d.check(fmt.Errorf("%s answered %s", tool, reply))
	}
	d.check(json.Unmarshal(reply.JSON, &result))
	return result
}

// find returns a handle to text.
func (d *demo) find(text string) string {
	for _, m := range d.call("", "find_text", "text", text).Matches {
		return m.Handle
	}
	return ""
}

// retype changes some words as the person.
func (d *demo) retype(old, text string) {
	d.con.paint(cyan, fmt.Sprintf("\n  The person types %q over %q\n", text, old))
	d.check(d.editor.Apply(func(tr *transform.Transform) error {
		for hit := range tr.Doc().Search(doc.Query{Text: old}, 0) {
			return tr.InsertText(hit.From, hit.To, text)
		}
		return fmt.Errorf("%q is not in the article", old)
	}))
	d.printChange()
}

func (d *demo) printFile() {
	d.con.printf("\n")
	for line := range strings.Lines(string(d.editor.Bytes())) {
		d.con.printf("    %s", line)
	}
}

// printChange shows the lines of the file that have changed since the last time.
func (d *demo) printChange() {
	now := d.editor.Bytes()
	diff, err := unified(demoID, d.shown, now, 0)
	d.check(err)
	d.shown = now
	_, hunks, _ := strings.Cut(diff, "@@\n")
	for line := range strings.Lines(hunks) {
		if line[0] != '@' {
			d.con.paint(diffStyle(line), "  "+line)
		}
	}
}
