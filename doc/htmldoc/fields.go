package htmldoc

// This file is the format's [file.Notation]. A page's meta is its title and its description,
// and any front matter that a site generator reads.

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
	file "github.com/stet-engine/stet/doc/format"
	"github.com/stet-engine/stet/internal/frontmatter"
	"github.com/stet-engine/stet/internal/tagfield"
	"github.com/stet-engine/stet/internal/template"
)

func (f fileFormat) Fields(typeName string, attrs doc.Attrs) (string, []file.Field) {
	source := attrs.String("html")
	if typeName != f.MetaType() {
		return "html", tagfield.HTML(source)
	}
	return "html", append(frontmatter.Fields(source), tagfield.HTML(blankFrontMatter(source))...)
}

// blankFrontMatter returns head with spaces in place of its front matter.
func blankFrontMatter(head string) string {
	n := template.FindFrontMatter(head).Len
	return strings.Repeat(" ", n) + head[n:]
}

func (fileFormat) Vocabulary(string) file.Vocabulary { return file.Vocabulary{} }

func (fileFormat) MetaType() string { return "page_head" }

// Meta leaves out an element that has more attributes than it needs.
func (fileFormat) Meta(head string) (entries []file.Entry) {
	entries = frontmatter.Entries(head)
	tags := tagfield.Tags(blankFrontMatter(head))
	for _, key := range [...]string{"title", "description"} {
		t, value, ok := findMeta(tags, key)
		text := head[value.From:value.To]
		around := strings.ToLower(head[t.From:value.From] + head[value.To:t.To])
		around = strings.NewReplacer(" ", "", "/", "", `"`, "", "'", "").Replace(around)
		if ok && slices.Contains([]string{"<title><title>", "<metaname=descriptioncontent=>", "<metacontent=name=description>"}, around) {
			entries = append(entries, file.Entry{Key: key, Value: tagfield.Unescape(text), Text: text})
		}
	}
	return entries
}

// findMeta returns the element for a key, and the place of its value.
func findMeta(tags []tagfield.Tag, key string) (tagfield.Tag, tagfield.Value, bool) {
	for _, t := range tags {
		content, hasContent := t.Find("content")
		switch {
		case key == "title" && t.Name == "title":
			return t, t.Text, true
		case key == "description" && t.Name == "meta" && t.Get("name") == key && hasContent:
			return t, content, true
		}
	}
	return tagfield.Tag{}, tagfield.Value{}, false
}

func (fileFormat) SetMeta(head, key string, value any) (string, error) {
	text, isText := value.(string)
	tags := tagfield.Tags(blankFrontMatter(head))
	t, old, exists := findMeta(tags, key)
	isLiteral := exists && !template.Holds(head[t.From:t.To])
	switch {
	case !isLiteral && template.FindFrontMatter(head).Len > 0:
		return frontmatter.Set(head, key, value)
	case key != "title" && key != "description":
		return "", fmt.Errorf("a page has title and description; for any other key, %w", file.ErrOwnersMeta)
	case value != nil && !isText:
		return "", errors.New("it must be text")
	case head == "":
		return "", errors.New("the file is a part of a page, and has no head")
	case exists && !isLiteral:
		return "", fmt.Errorf("it has a template tag, so %w", file.ErrOwnersMeta)
	case exists && value == nil:
		return strings.TrimRight(head[:t.From], " \t\n") + head[t.To:], nil
	case value == nil, exists && tagfield.Unescape(head[old.From:old.To]) == text:
		return head, nil
	case exists:
		return head[:old.From] + old.Escape(text) + head[old.To:], nil
	}
	return addMeta(head, tags, key, text)
}

// addMeta puts a new element after the title, the charset or the start of the head.
func addMeta(head string, tags []tagfield.Tag, key, text string) (string, error) {
	var before *tagfield.Tag
	for i, t := range tags {
		if t.Name == "head" || t.Name == "title" || t.Name == "meta" && t.Get("charset") != "" {
			before = &tags[i]
		}
	}
	if before == nil {
		return "", errors.New("the page has no head element to hold it")
	}
	space := head[len(strings.TrimRight(head[:before.From], " \t\n")):before.From]
	space = space[max(strings.LastIndexByte(space, '\n'), 0):]
	end := ">"
	if strings.Contains(head, "<?xml") || strings.Contains(head, "xmlns=") || strings.Contains(head, "/>") {
		end = " />"
	}
	element := `<meta name="description" content=""` + end
	if key == "title" {
		element = "<title></title>"
	}
	head = head[:before.To] + space + element + head[before.To:]
	_, value, ok := findMeta(tagfield.Tags(blankFrontMatter(head)), key)
	if !ok {
		return "", errors.New("the page's head has no clean place for it")
	}
	return head[:value.From] + value.Escape(text) + head[value.To:], nil
}
