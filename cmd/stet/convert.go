package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/format"
	"github.com/stet-engine/stet/doc/schemas"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/internal/formats"
	"github.com/stet-engine/stet/limit"
)

const jsonFormat editor.Format = "json"

func convertCommand() command {
	return command{
		name:    "convert",
		args:    "--to html|json|text|markdown [--schema NAME|FILE] [FILE]",
		summary: "Convert between HTML, Markdown, ProseMirror JSON and text",
		help: `It reads FILE, or standard input if there is none or it is "-", and writes UTF-8.
The extension tells the input's format. Without one that does, a JSON object is
ProseMirror JSON, and anything else is HTML, or Markdown with --schema markdown.

The schema is page for HTML, markdown for Markdown, and for JSON the first
built-in one that accepts it. What the schema or the output's format cannot hold
is a warning on standard error. The output is not sanitized.

Examples:
  stet convert --to markdown page.html
  stet convert --to json --schema openleaf page.html
  stet convert --to html --schema my-schema.json doc.json`,
		setup: func(flags *flag.FlagSet) action {
			to := choiceFlag(flags, "to", "the output's `FORMAT`", formats.Names("json", "text")...)
			from := choiceFlag(flags, "from", "the input's `FORMAT`", formats.Names("json")...)
			schema := flags.String("schema", "", "a JSON spec's file, or the `NAME` of a schema: "+strings.Join(schemas.Names(), ", "))
			opts := fileFlags(flags)
			return func(_ context.Context, con *console, args []string) error {
				name, err := inputName(args)
				if err != nil {
					return err
				}
				if *to == "" {
					return usagef("missing --to: want html, markdown, json or text")
				}
				c := conversion{from: editor.Format(*from), to: editor.Format(*to), limits: opts.Limits, dialect: opts.Dialect}
				if c.schema, err = loadSchema(con, *schema, c.limits); err != nil {
					return err
				}
				return c.run(con, name)
			}
		},
	}
}

type conversion struct {
	from, to  editor.Format // from is "" to go by the input
	schema    *doc.Schema   // nil for the format's own
	limits    limit.Limits
	dialect   string
	file, dir string // the input, or "" for standard input
}

// loadSchema returns a built-in schema or that of a file, or nil for "".
func loadSchema(con *console, name string, limits limit.Limits) (*doc.Schema, error) {
	if s, ok := schemas.ByName(name); ok || name == "" {
		return s, nil
	}
	data, err := con.read(name, limits.DocumentBytes)
	if errors.Is(err, fs.ErrNotExist) && !strings.ContainsAny(name, `./\`) {
		return nil, usagef("unknown schema %q: want a file, or one of %s", name, strings.Join(schemas.Names(), ", "))
	}
	if err != nil {
		return nil, err
	}
	s, err := doc.ParseSchema(withoutBOM(data))
	return s, inFile(name, err)
}

func (c conversion) run(con *console, name string) error {
	data, err := con.read(name, c.limits.DocumentBytes)
	if err != nil {
		return err
	}
	if c.from = cmp.Or(c.from, c.formatOf(name, data)); c.from == "" {
		return inFile(name, errors.New("this looks like JSON with a code fence, comments, a list around it or unquoted names; make it one plain object, or give --from"))
	}
	if name != "-" {
		c.file, c.dir = name, filepath.Dir(name)
	}
	text, lost, err := c.convert(data)
	if err != nil {
		return inFile(name, err)
	}
	for _, what := range lost {
		con.notef("warning: not kept: %s", oneLine(what))
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	con.printf("%s", text)
	return nil
}

// jsonFiller matches what may be around a document's JSON as it is often passed on:
// space, a code fence, comments, or the bracket of a list.
const jsonFiller = "(?:\\s|(?:```+|~~~+)\\w*|//.*|/\\*(?s:.*?)\\*/|\\[)*"

var (
	// objectStart matches the start of a JSON object, even a broken one, but not a template tag.
	objectStart = regexp.MustCompile(`^\s*\{\s*(["}]|$)`)
	// almostJSON matches the start of a node's JSON that is wrapped or loosely spelled.
	almostJSON = regexp.MustCompile(`^` + jsonFiller + `\{` + jsonFiller + `["']?(type|content)["']?\s*:`)
)

// formatOf returns the format of an input, or "" if it is meant as JSON but is not.
func (c conversion) formatOf(name string, data []byte) editor.Format {
	own := formats.OfSchema(c.schema)
	switch {
	case editor.FileFormat(name) != "":
		return editor.FileFormat(name)
	case strings.EqualFold(filepath.Ext(name), ".json") || objectStart.Match(withoutBOM(data)):
		return jsonFormat
	case own != formats.Default():
	case almostJSON.Match(withoutBOM(data)):
		return ""
	}
	return editor.Format(own.Name())
}

func (c conversion) convert(data []byte) (text string, lost []string, err error) {
	d, lost, err := c.parse(data)
	switch {
	case err != nil:
		return "", nil, err
	case c.to == jsonFormat:
		return string(d.AppendJSON(nil)), lost, nil
	case c.keepsSource(d):
		return strings.ReplaceAll(string(withoutBOM(data)), "\r\n", "\n"), nil, nil // in its own spelling
	}
	text, _, err = editor.New(d, editor.Options{}).Read("", "", c.to)
	if err != nil || c.to == c.from {
		return text, lost, err
	}
	return text, append(lost, writingLosses(d, c.to, text, c.limits)...), nil
}

// keepsSource reports whether the input, which was read as d, is also the output.
func (c conversion) keepsSource(d *doc.Node) bool {
	f := formats.Named(string(c.from))
	return c.to == c.from && f.Traits().ReadAsSource && d.Schema() == f.Schema()
}

func (c conversion) parse(data []byte) (d *doc.Node, lost []string, err error) {
	if c.from == jsonFormat {
		d, err = c.parseJSON(withoutBOM(data))
		return d, nil, err
	}
	f := formats.Named(string(c.from))
	opts := format.Options{Name: c.file, Dialect: c.dialect, Limits: c.limits}.Detected(f, c.dir)
	return f.Convert(data, cmp.Or(c.schema, f.Schema()), opts)
}

// parseJSON reads a document in the first schema that accepts it. If none does,
// the error is from the one that knows most of the types that it names.
func (c conversion) parseJSON(data []byte) (*doc.Node, error) {
	if c.schema != nil {
		return c.schema.ParseDoc(data, c.limits)
	}
	var likeliest error
	best := -1
	for _, s := range []*doc.Schema{schemas.Page(), schemas.OpenLeaf(), schemas.Markdown(), schemas.Basic(), schemas.Tiptap()} {
		d, err := s.ParseDoc(data, c.limits)
		if err == nil || errors.Is(err, limit.ErrExceeded) {
			return d, err
		}
		if known := mentioned(data, s.Nodes()) + mentioned(data, s.Marks()); known > best {
			if best, likeliest = known, err; !errors.Is(err, doc.ErrJSON) {
				likeliest = fmt.Errorf("%w (in the %s schema; name another with --schema)", err, s.Name())
			}
		}
	}
	return nil, likeliest
}

// mentioned counts the types whose name is a string in the JSON data.
func mentioned[T interface{ Name() string }](data []byte, types []T) (n int) {
	for _, t := range types {
		if bytes.Contains(data, []byte(`"`+t.Name()+`"`)) {
			n++
		}
	}
	return n
}
