package main

import (
	"context"
	"flag"

	"github.com/stet-engine/stet/conformance/engine"
	"github.com/stet-engine/stet/conformance/stdio"
)

func driveCommand() command {
	return command{
		name:    "drive",
		summary: "Answer the conformance runner on the standard streams",
		help: `It reads requests as JSON Lines from standard input, and answers each with one
line, as a program tested by "conform -exec" does. It touches no file. The
protocol is described in docs/conformance.md.

  conform -exec 'stet drive'`,
		setup: func(*flag.FlagSet) action { return drive },
	}
}

func drive(ctx context.Context, con *console, args []string) error {
	if err := atMost(0, args); err != nil {
		return err
	}
	return stdio.Serve(ctx, engine.Engine{}, con.in, con.out)
}
