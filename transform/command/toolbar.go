package command

import (
	"slices"
	"sync"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/mapping"
	"github.com/stet-engine/stet/transform"
)

// A toolbar lists command IDs, separated by spaces, with "|" between groups.
const (
	// DefaultToolbar is what an editor offers unless told otherwise.
	DefaultToolbar = "undo redo | blockType | fontFamily fontSize lineHeight | bold italic underline strikethrough code | " +
		"alignLeft alignCenter alignRight alignJustify | indent outdent | bulletList orderedList blockquote codeBlock | " +
		"link unlink image horizontalRule | source"
	// TableToolbar holds the commands for rows and columns.
	TableToolbar = "addRowBefore addRowAfter deleteRow | addColumnBefore addColumnAfter deleteColumn"
)

// Default returns the built-in commands. These take a value:
//
//	blockType   paragraph or p; h1 to h6, also as heading1 or "heading 1"; codeBlock, code_block or pre
//	fontFamily  names separated by commas, such as Georgia, serif
//	fontSize    a length such as 18px, 12pt, 1.2em or 120%, or a keyword such as large
//	lineHeight  a number such as 1.5, a length, or normal
//	link        the address
//	image       the address
//
// An empty value removes a font, size, line height or link. Addresses are stored
// as they are given: checking them is up to the caller.
//
// The table commands act on the rows or columns that the cells of the range span,
// or on exactly the rows of a range of whole rows. Other cells that span across
// the change grow or shrink. A row added below the last header row, or above the
// first footer row, is a body row. A table whose cells cannot span, as in
// Markdown, keeps its header row first.
func Default() Registry { return defaultRegistry() }

var defaultRegistry = sync.OnceValue(func() Registry {
	toggle := func(id, label string, role doc.Role) Command {
		return plain(id, label, hasMark(role), toggleRole(role))
	}
	align := func(id, label, side string) Command {
		return plain(id, label, hasBlockAttr("align"), toggleAlign(side))
	}
	list := func(id, label string, role doc.Role) Command {
		return plain(id, label, hasNodes(role, doc.ListItem), toggleList(role))
	}
	table := func(id, label string, edit func(*tableEdit) error) Command {
		return plain(id, label, hasNodes(doc.Table, doc.TableRow, doc.TableCell), editTable(edit))
	}
	indents := either(hasBlockAttr("indent"), hasNodes(doc.ListItem))
	return Registry{[]Command{
		valued("blockType", "Paragraph style", either(hasNodes(doc.Heading), hasNodes(doc.CodeBlock)), setBlockStyle),
		{ID: "undo", Label: "Undo"},
		{ID: "redo", Label: "Redo"},
		toggle("bold", "Bold", doc.Strong),
		toggle("italic", "Italic", doc.Emphasis),
		toggle("underline", "Underline", doc.Underline),
		toggle("strikethrough", "Strikethrough", doc.Strike),
		toggle("code", "Inline code", doc.Code),
		valued("fontFamily", "Font family", hasMark(doc.FontFamily), setFont(doc.FontFamily, "family", fontFamily)),
		valued("fontSize", "Font size", hasMark(doc.FontSize), setFont(doc.FontSize, "size", fontSize)),
		valued("lineHeight", "Line height", hasBlockAttr("lineHeight"), setLineHeight),
		list("bulletList", "Bulleted list", doc.BulletList),
		list("orderedList", "Numbered list", doc.OrderedList),
		plain("blockquote", "Blockquote", hasNodes(doc.Blockquote), toggleQuote),
		plain("codeBlock", "Code block", hasNodes(doc.CodeBlock, doc.Paragraph), toggleCodeBlock),
		align("alignLeft", "Align left", "left"),
		align("alignCenter", "Align centre", "center"),
		align("alignRight", "Align right", "right"),
		align("alignJustify", "Justify", "justify"),
		plain("indent", "Indent", indents, indent(+1, SinkListItem)),
		plain("outdent", "Outdent", indents, indent(-1, liftItems)),
		valued("link", "Link", hasMark(doc.Link), setLink),
		{ID: "unlink", Label: "Remove link", Available: hasMark(doc.Link)},
		valued("image", "Insert image", hasNodes(doc.Image), insertImage),
		plain("horizontalRule", "Horizontal rule", hasNodes(doc.HorizontalRule), insertRule),
		{ID: "source", Label: "HTML source"},
		{ID: "fullscreen", Label: "Fullscreen"},
		{ID: "visualAids", Label: "Visual aids"},
		{ID: "help", Label: "Help"},
		table("addRowBefore", "Insert row above", func(e *tableEdit) error { return e.addRow(e.top, e.top) }),
		table("addRowAfter", "Insert row below", func(e *tableEdit) error { return e.addRow(e.bottom, e.bottom-1) }),
		table("deleteRow", "Delete row", (*tableEdit).deleteRows),
		table("addColumnBefore", "Insert column before", func(e *tableEdit) error { return e.addColumn(e.left, e.left) }),
		table("addColumnAfter", "Insert column after", func(e *tableEdit) error { return e.addColumn(e.right, e.right-1) }),
		table("deleteColumn", "Delete column", (*tableEdit).deleteColumns),
	}}
})

type (
	action      = func(tr *transform.Transform, s span) error
	valueAction = func(tr *transform.Transform, s span, value string) error
	condition   = func(*doc.Schema) bool
)

func valued(id, label string, available condition, act valueAction) Command {
	run := func(tr *transform.Transform, at mapping.Range, value string) error {
		return attempt(tr, at, func(s span) error {
			if !available(s.root().Schema()) {
				return notApplicable("this document cannot store the result of %s", id)
			}
			if err := act(tr, s, value); err != nil || tr.Doc() != s.root() {
				return err
			}
			return notApplicable("%s would change nothing", id)
		})
	}
	return Command{ID: id, Label: label, TakesValue: true, Available: available, Run: run}
}

func plain(id, label string, available condition, act action) Command {
	c := valued(id, label, available, func(tr *transform.Transform, s span, _ string) error { return act(tr, s) })
	c.TakesValue = false
	return c
}

func hasMark(role doc.Role) condition {
	return func(s *doc.Schema) bool { return s.MarkFor(role) != nil }
}

func hasNodes(roles ...doc.Role) condition {
	return func(s *doc.Schema) bool {
		return !slices.ContainsFunc(roles, func(r doc.Role) bool { return s.NodeFor(r) == nil })
	}
}

func hasBlockAttr(name string) condition {
	return func(s *doc.Schema) bool {
		t := s.NodeFor(doc.Paragraph)
		return t != nil && t.AttrFor(name) != ""
	}
}

func either(a, b condition) condition {
	return func(s *doc.Schema) bool { return a(s) || b(s) }
}
