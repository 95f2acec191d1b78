package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/stet-engine/stet/limit"
)

// A bound is one of the limits, by the name that its error gives it.
type bound struct {
	name, what string
	value      *int
}

func bounds(l *limit.Limits) []bound {
	return []bound{
		{"document-size", "bytes in a document", &l.DocumentBytes},
		{"content-size", "bytes of content in one op", &l.ContentBytes},
		{"nesting", "depth of HTML elements and of JSON nodes", &l.Nesting},
		{"markdown-nesting", "depth of Markdown quotes, lists and inline marks", &l.MarkdownNesting},
		{"attributes", "attributes on one element", &l.Attributes},
		{"reopened-formatting", "what an HTML parser would clone from unclosed tags", &l.ReopenedFormatting},
		{"table-cells", "cells in one table", &l.TableCells},
		{"link-definitions", "link definitions in a Markdown document", &l.LinkDefinitions},
		{"ops", "ops in one call", &l.Ops},
	}
}

// limitFlag declares --limit, which sets limits, and fills in their defaults.
func limitFlag(flags *flag.FlagSet, limits *limit.Limits) {
	*limits = limits.OrDefault()
	flags.Func("limit", "set a limit, as `NAME=N`; see 'stet help limits'", func(arg string) error {
		name, number, _ := strings.Cut(arg, "=")
		var names []string
		for _, b := range bounds(limits) {
			if names = append(names, b.name); !strings.EqualFold(b.name, strings.ReplaceAll(name, " ", "-")) {
				continue
			}
			n, err := strconv.Atoi(number)
			if err != nil || n < 1 || n >= math.MaxInt32 {
				return fmt.Errorf("want %s=N, with N from 1 to %d", b.name, math.MaxInt32-1)
			}
			*b.value = n
			return nil
		}
		return errors.New("the limits are " + strings.Join(names, ", "))
	})
}

func writeLimits(w io.Writer) {
	fmt.Fprint(w, "Input past a limit is refused. Set one with --limit NAME=N, once for each.\n\n")
	rows := []string{"NAME\tDEFAULT\tBOUNDS"}
	for _, b := range bounds(new(limit.Limits{}.OrDefault())) {
		rows = append(rows, fmt.Sprintf("%s\t%d\t%s", b.name, *b.value, b.what))
	}
	table(w, rows)
}
