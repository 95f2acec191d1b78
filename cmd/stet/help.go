package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"runtime/debug"
	"strings"
	"text/tabwriter"
)

func helpCommand() command {
	return command{
		name:    "help",
		args:    "[COMMAND | limits]",
		summary: "Describe a command, or the limits on input",
		setup: func(*flag.FlagSet) action {
			return func(_ context.Context, con *console, args []string) error {
				switch err := atMost(1, args); {
				case err != nil:
					return err
				case len(args) == 0:
					writeOverview(con.out)
				case args[0] == "limits":
					writeLimits(con.out)
				default:
					cmd, err := lookup(args[0])
					if err != nil {
						return err
					}
					cmd.writeHelp(con.out)
				}
				return nil
			}
		},
	}
}

func versionCommand() command {
	return command{name: "version", summary: "Print the version", setup: plain(func(_ context.Context, con *console) error {
		con.printf("stet %s\n", version())
		return nil
	})}
}

// plain returns the setup of a command that has no flags and no arguments.
func plain(act func(context.Context, *console) error) func(*flag.FlagSet) action {
	return func(*flag.FlagSet) action {
		return func(ctx context.Context, con *console, args []string) error {
			if err := atMost(0, args); err != nil {
				return err
			}
			return act(ctx, con)
		}
	}
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return strings.Trim(info.Main.Version, "()")
	}
	return "devel"
}

// table writes rows of tab-separated cells in columns.
func table(w io.Writer, rows []string) {
	tw := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		fmt.Fprintf(tw, "  %s\n", row)
	}
	tw.Flush()
}

func writeOverview(w io.Writer) {
	fmt.Fprint(w, `stet edits HTML and Markdown by the text that a reader sees, and changes only
the edited bytes.

Usage: stet COMMAND [flags] [arguments]

Commands:
`)
	var rows []string
	for _, c := range commands() {
		rows = append(rows, c.name+"\t"+c.summary)
	}
	table(w, rows)
	fmt.Fprint(w, `
Flags may come before or after the arguments, and "--" ends them. The exit status
is 1 for bad input or a refused edit, and 2 for bad usage.

Run 'stet help COMMAND' for more.
`)
}

func (c command) writeHelp(w io.Writer) {
	fmt.Fprintf(w, "Usage: %s\n\n%s.\n", strings.TrimSpace("stet "+c.name+" "+c.args), c.summary)
	if c.help != "" {
		fmt.Fprintf(w, "\n%s\n", c.help)
	}
	var rows []string
	c.flags().VisitAll(func(f *flag.Flag) {
		value, usage := flag.UnquoteUsage(f)
		rows = append(rows, strings.TrimSpace("--"+f.Name+" "+value)+"\t"+usage)
	})
	if rows != nil {
		fmt.Fprint(w, "\nFlags:\n")
		table(w, rows)
	}
}
