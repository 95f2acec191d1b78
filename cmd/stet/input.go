package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/stet-engine/stet/doc/markdown"
	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/internal/ops"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/sanitize"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const stdinName = "standard input"

// inputName returns the optional FILE of a command, or "-" for standard input.
func inputName(args []string) (string, error) {
	if len(args) == 0 {
		return "-", nil
	}
	return args[0], atMost(1, args)
}

// open returns the named file, or standard input for "-".
func (c *console) open(name string) (io.ReadCloser, error) {
	if name == "-" {
		return io.NopCloser(c.in), nil
	}
	return os.Open(name)
}

// read returns all of what [console.open] opens, if that is at most max bytes.
// Its errors name the input.
func (c *console) read(name string, max int) ([]byte, error) {
	r, err := c.open(name)
	if err != nil {
		return nil, inFile(name, err)
	}
	defer r.Close()
	data, err := io.ReadAll(io.LimitReader(r, int64(max)+1))
	return data, inFile(name, cmp.Or(err, limit.Check("document size", len(data), max)))
}

// inFile returns err, if any, as an error about the named input.
func inFile(name string, err error) error {
	if err == nil {
		return nil
	}
	if path, ok := errors.AsType[*fs.PathError](err); ok {
		err = path.Err
	}
	if name == "-" {
		name = stdinName
	}
	return fmt.Errorf("%s: %w", name, err)
}

// withoutBOM returns text that starts with a byte order mark as UTF-8 with none.
func withoutBOM(data []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // it replaces what it cannot decode
	return text
}

// fileFlags declares --limit, --dialect and --meta-keys, and returns the options that they set.
func fileFlags(flags *flag.FlagSet) *editor.Options {
	opts := new(editor.Options)
	limitFlag(flags, &opts.Limits)
	choiceVar(flags, &opts.Dialect, "dialect", "read Markdown as `NAME`, whatever its site's config file says", markdown.Format().Dialects()...)
	flags.Func("meta-keys", "let agents write these `KEYS` of front matter too, with commas between them", func(list string) error {
		opts.Policy = cmp.Or(opts.Policy, new(sanitize.Policy))
		opts.Policy.MetaKeys = append(opts.Policy.MetaKeys, splitList(list)...)
		return nil
	})
	return opts
}

// inFlag declares --in.
func inFlag(flags *flag.FlagSet) *editor.In {
	in := new(editor.In)
	flags.Func("in", "look in these `PARTS`, with commas between them: text (the default), fields, addresses", func(list string) error {
		parts, err := ops.ParseIn(splitList(list)...)
		if err != nil || parts == 0 {
			return errors.New("want text, fields or addresses")
		}
		*in |= parts
		return nil
	})
	return in
}

// splitList returns the items between the commas of list.
func splitList(list string) (items []string) {
	for item := range strings.SplitSeq(list, ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

// openEditor returns an editor of a file on disk, whose id is the file's name as given.
func openEditor(name string, opts editor.Options) (*editor.Editor, error) {
	opts.ID = name
	e, err := editor.OpenFile(name, opts)
	if _, ok := errors.AsType[*fs.PathError](err); ok {
		err = inFile(name, err)
	}
	return e, err
}
