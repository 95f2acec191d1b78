package main

import (
	"context"
	_ "embed"

	"github.com/stet-engine/stet/tools"
	"github.com/stet-engine/stet/tools/folder"
)

//go:embed skill.md
var shellSkill string

func skillCommand() command {
	return command{
		name:    "skill",
		summary: "Print the guide to the tools as an agent skill (SKILL.md)",
		help: `It describes the tools of 'stet serve --write', and how to do the same from the
shell.

Example:
  mkdir -p skills/stet && stet skill > skills/stet/SKILL.md`,
		setup: plain(func(_ context.Context, con *console) error {
			nothing, err := folder.Open(nil, folder.Options{})
			if err != nil {
				return err
			}
			con.printf("%s\n%s", tools.New(serving{write: true, comments: true}.toolOptions(con, nothing)).Skill(), shellSkill)
			return nil
		}),
	}
}
