package main

import (
	"context"
	"flag"
	"fmt"

	"github.com/stet-engine/stet/editor"
)

func outlineCommand() command {
	return command{
		name:    "outline",
		args:    "FILE",
		summary: "List a file's blocks, with its revision",
		help: `Each top-level block is shown with its type and the start of its text. The
outline looks through wrappers such as <div> and <section>.`,
		setup: func(flags *flag.FlagSet) action {
			headings := flags.Bool("headings", false, "list only headings, at any depth")
			asJSON := flags.Bool("json", false, "print the outline as JSON")
			opts := fileFlags(flags)
			return func(_ context.Context, con *console, args []string) error {
				name, err := oneFile(args)
				if err != nil {
					return err
				}
				e, err := openEditor(name, *opts)
				if err != nil {
					return err
				}
				blocks, err := allBlocks(e, editor.OutlineQuery{HeadingsOnly: *headings})
				switch {
				case err != nil:
					return err
				case *asJSON:
					return con.printJSON(struct {
						fileResult
						Outline []block `json:"outline"`
					}{fileResult{true, name, e.Revision()}, blocks})
				}
				printOutline(con, e, blocks)
				return nil
			}
		},
	}
}

type block struct {
	Type  string `json:"type"`
	Level int    `json:"level,omitempty"`
	Text  string `json:"text"`
}

// allBlocks returns every page of an outline.
func allBlocks(e *editor.Editor, q editor.OutlineQuery) ([]block, error) {
	blocks := []block{}
	for page := (editor.Page{}); ; {
		outline, err := e.Outline(q, page)
		for _, b := range outline.Blocks {
			blocks = append(blocks, block{b.Type, b.Level, b.Text})
		}
		if page.Cursor = outline.Next; err != nil || outline.Next == nil {
			return blocks, err
		}
	}
}

func printOutline(con *console, e *editor.Editor, blocks []block) {
	con.paint(bold, oneLine(e.ID()))
	con.printf(": %s; revision %d\n", count(len(blocks), "block", "blocks"), e.Revision())
	for _, b := range blocks {
		kind, emphasis := b.Type, unstyled
		if b.Level > 0 {
			kind, emphasis = fmt.Sprintf("%s %d", b.Type, b.Level), bold
		}
		if b.Text == "" {
			con.paint(faint, "  "+kind+"\n")
			continue
		}
		con.paint(faint, fmt.Sprintf("  %-15s ", kind))
		con.paint(emphasis, oneLine(b.Text)+"\n")
	}
}
