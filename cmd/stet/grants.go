package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"time"

	"github.com/stet-engine/stet/editor/review"
)

func grantsCommand() command {
	return command{
		name:    "grants",
		args:    "[--revoke TOOL]",
		summary: `List or revoke the tools that you answered "always" for`,
		help: `Under 'stet serve --ask', a tool with a grant writes without asking, in any folder.
Grants are kept in your configuration folder. Revoking one takes effect at once,
also in a server that is running.`,
		setup: func(flags *flag.FlagSet) action {
			tool := flags.String("revoke", "", "make `TOOL` ask again, or all of them with \"all\"")
			return func(_ context.Context, con *console, args []string) error {
				if err := atMost(0, args); err != nil {
					return err
				}
				grants, err := review.UserGrants()
				if err != nil {
					return err
				}
				list, err := grants.List()
				if err != nil {
					return err
				}
				if given(flags, "revoke") {
					return revoke(con, grants, list, *tool)
				}
				if len(list) == 0 {
					con.notef("there are no grants")
				}
				for _, g := range list {
					con.printf("%s\tsince %s\n", label(g.Tool), g.Time.Local().Format(time.DateTime))
				}
				return nil
			}
		},
	}
}

func revoke(con *console, grants *review.Grants, list []review.Grant, tool string) error {
	if tool != "all" {
		list = []review.Grant{{Tool: tool}}
	}
	for _, g := range list {
		if err := grants.Revoke(g.Tool); errors.Is(err, review.ErrNotFound) {
			return fmt.Errorf("%q has no grant; 'stet grants' lists them", g.Tool)
		} else if err != nil {
			return err
		}
		con.notef("revoked %s", g.Tool)
	}
	return nil
}
