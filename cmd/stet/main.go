// Stet reads and edits HTML and Markdown documents, changing only the edited
// bytes, from the shell or as an MCP server. Run "stet help" for its commands.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/stet-engine/stet/limit"
)

// commands returns the subcommands, in the order that help lists them.
func commands() []command {
	return []command{
		demoCommand(),
		editCommand(),
		createCommand(),
		moveCommand(),
		findCommand(),
		checkCommand(),
		outlineCommand(),
		convertCommand(),
		serveCommand(),
		reviewCommand(),
		logCommand(),
		revertCommand(),
		grantsCommand(),
		playgroundCommand(),
		skillCommand(),
		replayCommand(),
		driveCommand(),
		versionCommand(),
		helpCommand(),
	}
}

// A command is a subcommand.
type command struct {
	name    string
	args    string // what follows the name in its usage line
	summary string // one line, for the list of commands
	help    string // paragraphs and examples
	// setup declares the command's flags, and returns what runs once they are parsed.
	setup func(flags *flag.FlagSet) action
}

// An action runs a command on the arguments that are not flags. Its error is
// printed, and exits with status 1, or 2 if it is from [usagef].
type action func(ctx context.Context, con *console, args []string) error

type usageError struct{ error }

// usagef returns an error in how a command was called.
func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// errReported makes a command fail that has already said why.
var errReported = errors.New("reported")

func main() {
	os.Exit(run(context.Background(), newConsole(os.Stdin, os.Stdout, os.Stderr), os.Args[1:]))
}

// run runs a command line, and returns the exit status.
func run(ctx context.Context, con *console, args []string) int {
	if len(args) == 0 {
		writeOverview(con.err)
		return 2
	}
	topic := "stet help"
	cmd, err := lookup(args[0])
	if err == nil {
		topic += " " + cmd.name
		err = cmd.run(ctx, con, args[1:])
	}
	if err == nil {
		err = con.out.err
	}
	_, badUsage := errors.AsType[usageError](err)
	switch {
	case err == nil:
		return 0
	case badUsage:
		con.notef("%v\nRun '%s' for usage.", err, topic)
		return 2
	case errors.Is(err, limit.ErrExceeded) && cmd.flags().Lookup("limit") != nil:
		con.notef("%v\nRun 'stet help limits' to see how to raise it.", err)
	case !errors.Is(err, errReported):
		con.notef("%v", err)
	}
	return 1
}

func lookup(name string) (command, error) {
	switch name {
	case "-h", "-help", "--help":
		name = "help"
	case "-version", "--version":
		name = "version"
	}
	all := commands()
	if i := slices.IndexFunc(all, func(c command) bool { return c.name == name }); i >= 0 {
		return all[i], nil
	}
	return command{}, usagef("unknown command %q", name)
}

func (c command) run(ctx context.Context, con *console, args []string) error {
	flags := flag.NewFlagSet(c.name, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	act := c.setup(flags)
	args, err := parseFlags(flags, args)
	switch {
	case errors.Is(err, flag.ErrHelp):
		c.writeHelp(con.out)
		return nil
	case err != nil:
		return usagef("%s", strings.NewReplacer(": -", ": --", "flag -", "flag --", "for -", "for --").Replace(err.Error()))
	}
	return act(ctx, con, args)
}

// flags returns c's flags, with their defaults.
func (c command) flags() *flag.FlagSet {
	flags := flag.NewFlagSet(c.name, flag.ContinueOnError)
	c.setup(flags)
	return flags
}

// parseFlags parses the flags anywhere before a "--", and returns the other arguments.
func parseFlags(flags *flag.FlagSet, args []string) ([]string, error) {
	var rest []string
	for len(args) > 0 {
		n := 1
		switch arg := args[0]; {
		case arg == "--":
			return append(rest, args[1:]...), nil
		case arg == "-" || !strings.HasPrefix(arg, "-"):
			rest = append(rest, arg)
		default:
			if f := flags.Lookup(strings.TrimLeft(arg, "-")); f != nil && !isSwitch(f) {
				n = min(2, len(args))
			}
			if err := flags.Parse(args[:n]); err != nil {
				return nil, err
			}
		}
		args = args[n:]
	}
	return rest, nil
}

// isSwitch reports whether f takes no value.
func isSwitch(f *flag.Flag) bool {
	b, ok := f.Value.(interface{ IsBoolFlag() bool })
	return ok && b.IsBoolFlag()
}

// given reports whether the named flag was on the command line.
func given(flags *flag.FlagSet, name string) (ok bool) {
	flags.Visit(func(f *flag.Flag) { ok = ok || f.Name == name })
	return ok
}

// choiceFlag declares a flag that is one of values, or "" if it is not given.
func choiceFlag(flags *flag.FlagSet, name, usage string, values ...string) *string {
	choice := new(string)
	choiceVar(flags, choice, name, usage, values...)
	return choice
}

// choiceVar is like choiceFlag, and stores the value in choice.
func choiceVar(flags *flag.FlagSet, choice *string, name, usage string, values ...string) {
	list := strings.Join(values, ", ")
	flags.Func(name, usage+": "+list, func(value string) error {
		if *choice = value; !slices.Contains(values, value) {
			return errors.New("want one of " + list)
		}
		return nil
	})
}

// atMost returns a usage error if there are more than n args.
func atMost(n int, args []string) error {
	if len(args) > n {
		return usagef("unexpected argument %q", args[n])
	}
	return nil
}

// oneFile returns the only argument.
func oneFile(args []string) (string, error) {
	if len(args) == 0 {
		return "", usagef("missing FILE")
	}
	return args[0], atMost(1, args)
}
