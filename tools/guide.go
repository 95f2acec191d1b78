package tools

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

//go:embed guide.md
var guideIntro string

// Guide returns the manual of s's tools in Markdown, made from its catalog.
func (s *Set) Guide() string {
	var b strings.Builder
	b.WriteString(guideIntro + s.filesGuide() + reviewGuide(s.opts) + "\n## Tools\n")
	for _, tool := range s.catalog {
		var hints []string
		for hint, on := range map[string]bool{"read-only": tool.Annotations.ReadOnly,
			"returns untrusted content": tool.Annotations.UntrustedContent, "consequential": tool.Annotations.Consequential} {
			if on {
				hints = append(hints, hint)
			}
		}
		slices.Sort(hints)
		fmt.Fprintf(&b, "\n### %s%s\n\n%s\n\n", DefaultPrefix, tool.Name, tool.Description)
		if hints != nil {
			fmt.Fprintf(&b, "Hints: %s.\n\n", strings.Join(hints, ", "))
		}
		b.WriteString("| Argument | Value | Meaning |\n| --- | --- | --- |\n")
		writeFields(&b, "", tool.input)
	}
	b.WriteString("\n## Errors\n\nA call that fails changes nothing. For a failed op, `op` is its index, from 0.\n\n| `error` | Meaning | What to do |\n| --- | --- | --- |\n")
	for _, kind := range failureKinds() {
		fmt.Fprintf(&b, "| `%s` | %s | %s |\n", kind.token, kind.meaning, kind.advice)
	}
	return s.named(b.String())
}

// writeFields writes a table row for each field of an object, and of those in it.
func writeFields(b *strings.Builder, prefix string, v *validator) {
	for _, name := range v.order {
		field := v.properties[name]
		fmt.Fprintf(b, "| `%s%s` | %s | %s |\n", prefix, name, valueOf(field.schema, slices.Contains(v.schema.Required, name)), field.schema.Description)
		if field.items != nil {
			writeFields(b, prefix+name+"[].", field.items)
		}
		writeFields(b, prefix+name+".", field)
	}
}

func valueOf(s *jsonschema.Schema, required bool) string {
	if required {
		return describe(s) + "; required"
	}
	return describe(s)
}

// Skill returns the guide as an agent skill: the text of a SKILL.md.
func (s *Set) Skill() string {
	return s.named(`---
name: stet
description: Edit HTML and Markdown documents that a person also works on, through the openleaf_ tools, changing only the edited bytes. Use it to find, replace, insert, delete, move or format text in such documents.
---

`) + s.Guide()
}

func readGuide(_ context.Context, c *Call) (any, error) {
	text, end, err := c.part(c.Set.Guide(), 0, false)
	return struct {
		Guide string `json:"guide"`
		paged
	}{text, end}, err
}
