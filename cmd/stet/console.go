package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/term"
)

// A console is a command's standard streams.
type console struct {
	in          io.Reader
	interactive bool    // in is a terminal
	out         *output // exact in a pipe or a file, and defused on a terminal
	err         *output // always defused
	color       bool    // out takes colours
}

func newConsole(in io.Reader, out, err io.Writer) *console {
	terminal := isTerminal(out)
	return &console{
		in:          in,
		interactive: isTerminal(in),
		out:         &output{raw: out, defuse: terminal},
		err:         &output{raw: err, defuse: true},
		color:       terminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb",
	}
}

func isTerminal(stream any) bool {
	f, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

// An output remembers its first error, so that callers need not check each write.
// Each write must hold whole characters.
type output struct {
	raw    io.Writer
	defuse bool
	err    error
}

func (o *output) Write(p []byte) (int, error) {
	if o.defuse {
		o.writeRaw([]byte(defuse(string(p))))
	} else {
		o.writeRaw(p)
	}
	if o.err != nil {
		return 0, o.err
	}
	return len(p), nil
}

func (o *output) writeRaw(p []byte) {
	if o.err == nil {
		_, o.err = o.raw.Write(p)
	}
}

// defuse spells out what would steer a terminal or reverse the text: controls
// other than tabs and line ends, and bytes that are not UTF-8. Valid JSON keeps
// its meaning.
func defuse(s string) string {
	var b strings.Builder
	for len(s) > 0 {
		r, n := utf8.DecodeRuneInString(s)
		switch {
		case strings.HasPrefix(s, "\r\n"):
		case r == utf8.RuneError && n == 1:
			fmt.Fprintf(&b, `\x%02x`, s[0])
		case unicode.IsControl(r) && r != '\n' && r != '\t', r == '\u202d', r == '\u202e':
			fmt.Fprintf(&b, `\u%04x`, r)
		default:
			b.WriteString(s[:n])
		}
		s = s[n:]
	}
	return b.String()
}

// oneLine returns a document's text, or a file's name, fit for a line of a listing.
func oneLine(s string) string { return strings.ReplaceAll(defuse(s), "\n", " ") }

func (c *console) printf(format string, args ...any) { fmt.Fprintf(c.out, format, args...) }

// notef writes a line to standard error.
func (c *console) notef(format string, args ...any) {
	fmt.Fprintf(c.err, "stet: "+format+"\n", args...)
}

// printJSON writes v on one line.
func (c *console) printJSON(v any) error {
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(v); err != nil {
		return err
	}
	_, err := io.WriteString(c.out, defuse(buf.String()))
	return err
}

// A style is the parameter of an SGR escape sequence.
type style string

const (
	unstyled style = ""
	bold     style = "1"
	faint    style = "2"
	red      style = "31"
	green    style = "32"
	cyan     style = "36"
)

// paint writes text, in a style if the console has colours.
func (c *console) paint(s style, text string) {
	if !c.color || s == unstyled {
		c.printf("%s", text)
		return
	}
	line, ended := strings.CutSuffix(defuse(text), "\n")
	c.out.writeRaw([]byte("\x1b[" + string(s) + "m" + line + "\x1b[0m"))
	if ended {
		c.printf("\n")
	}
}

// count returns n with a noun in the singular or the plural.
func count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}
