package markdown

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/stet-engine/stet/doc"
)

// Code has no escapes, yet site generators run template tags and includes in it,
// since they do so before they read Markdown. What cannot be escaped is banned:
// a save is refused if the new file has a live match that the old one did not.
//
// Counting over the whole file covers every way to get one. In a Jekyll page:
//
//	`{{ a }}`  to  `{{ b }}`               refused: {{ b }} is new
//	`{{ a }}`  to  `x {{ a }}`             allowed
//	`{{ a }}`  moved to another paragraph  allowed
//	`{{ a }}`  moved out of {% raw %}      refused: it was not live

// A ban is text that a renderer would run or take away, where nothing can be escaped.
// If its pattern has a group, only what that matches is banned.
type ban struct {
	in      zone
	sign    string // every match has one of these characters
	pattern func() *regexp.Regexp
	reason  string // what would happen to it, for the error

	// outsideRaw says that the ban does not hold between Liquid's and Jinja's
	// "{% raw %}" and "{% endraw %}".
	outsideRaw bool
}

// A zone is a set of places in which text can stand.
type zone uint16

const (
	inlineCode     zone = 1 << iota
	codeInCells         // those code spans that are in a table
	codeInTags          // those between HTML tags
	codeBlocks          // of all forms
	indentedCode        // those code blocks that have no fences
	fragileFences       // see [tree.isFragileFence]
	languages           // the first word after a fence
	headings            // their text, without its escapes
	itemStarts          // the same of the first paragraph in a list item or a definition
	footnoteStarts      // the same in a footnote

	allCode = inlineCode | codeBlocks
)

func banned(in zone, sign, pattern, reason string) ban {
	return ban{in: in, sign: sign, pattern: lazyRegexp(pattern), reason: reason}
}

// unlessRaw returns b for a template tag, which "{% raw %}" disarms.
func (b ban) unlessRaw() ban {
	b.outsideRaw = true
	return b
}

var rawTag = regexp.MustCompile(`\{%-?\s*(end)?raw\s*-?%\}`)

// A liveMatch is a match of a ban.
type liveMatch struct {
	text   string
	reason string
	node   *doc.Node // the block that holds it
}

func (m liveMatch) key() [2]string { return [2]string{withoutSpace(m.text), m.reason} }

// A banError reports a match that an edit would bring.
type banError struct{ liveMatch }

func (e *banError) Error() string {
	return fmt.Sprintf("%s: %.40q has no escape there, and %s", describe(e.node), e.text, e.reason)
}

// checkBans returns an error if saved, which is s after an edit, has a banned
// match that s does not, and that it has not received from another file.
func (s *Source) checkBans(saved *tree, received []liveMatch) error {
	if err := s.checkNewFrontMatter(saved); err != nil {
		return err
	}
	sp := s.habits().spelling
	if s.leavesBansAlone(saved, sp) {
		return nil
	}
	matches := saved.liveMatches(sp)
	if len(matches) == 0 {
		return nil
	}
	had := map[[2]string]int{}
	for _, m := range append(s.liveMatches(sp), received...) {
		had[m.key()]++
	}
	for _, m := range matches {
		if had[m.key()] == 0 {
			return &banError{m}
		}
		had[m.key()]--
	}
	return nil
}

// leavesBansAlone reports whether the blocks in which saved differs from t have no match,
// and cannot wake one elsewhere by starting or ending a raw section.
func (t *tree) leavesBansAlone(saved *tree, sp *fileSpelling) bool {
	part := stretchBetween(t.root.node, saved.root.node)
	if part == (stretch{}) || strings.Contains(part.source(t), "raw") || strings.Contains(part.source(saved), "raw") {
		return false
	}
	f := banFinder{tree: saved, bans: sp.bans}
	for _, b := range part.blocks(saved) {
		b.walk(f.visit)
	}
	return len(f.matches) == 0
}

// A banFinder goes through a file in order, and collects the matches of bans.
type banFinder struct {
	*tree
	bans    []ban
	hasRaw  bool // the file's template engine knows "{% raw %}"
	inRaw   bool
	matches []liveMatch
}

func (t *tree) liveMatches(sp *fileSpelling) []liveMatch {
	f := banFinder{tree: t, hasRaw: sp.knowsRaw && strings.Contains(t.text, "raw")}
	f.bans = slices.DeleteFunc(slices.Clone(sp.bans), func(b ban) bool {
		return b.in&allCode != 0 && !strings.ContainsAny(t.text, b.sign)
	})
	t.root.walk(f.visit)
	return f.matches
}

// tagsInCode returns the whole template tags that a site would run in the code of t.
func (t *tree) tagsInCode(sp *fileSpelling) []liveMatch {
	if !strings.Contains(t.text, "{{") && !strings.Contains(t.text, "{%") {
		return nil
	}
	return slices.DeleteFunc(t.liveMatches(sp), func(m liveMatch) bool {
		isWhole := strings.HasSuffix(m.text, "}}") || strings.HasSuffix(m.text, "%}")
		return m.reason != runsTemplateTag || !isWhole
	})
}

func (f *banFinder) visit(b *block) {
	n := b.node
	switch {
	case n.Role() == doc.CodeBlock:
		f.search(n, languages, f.languageOf(n))
		f.searchCode(n, f.zoneOf(b), codeText(n.Content()))
	case n.Role() == doc.TableRow:
		for _, cell := range b.kids {
			f.searchInline(cell.node, inlineCode|codeInCells, cell.inline())
		}
	case n.Type().InlineContent():
		f.searchInline(n, inlineCode, n.Content())
		if n.Role() == doc.Heading {
			f.searchText(n, headings)
		} else if startsItem(b) {
			f.searchText(n, itemStarts)
		} else if is(b.parent.node, footnote) && b.index == 0 {
			f.searchText(n, footnoteStarts)
		}
	case b.raw != nil:
		n.Walk(0, n.Content().Size(), func(n *doc.Node, _ int, _ *doc.Node, _ int) bool {
			f.passRawTags(n)
			return true
		})
	default:
		f.passRawTags(n)
	}
}

var highlightedLines = regexp.MustCompile(`\{[\d,-]+\}$`)

// languageOf returns the first word after the fence of code, less the lines that VitePress
// and MDX sites let follow it, as in "js{1,3}".
func (t *tree) languageOf(code *doc.Node) string {
	language := code.Attrs().String("language")
	if t.mdx || t.dialect.has(vueTemplates) {
		return highlightedLines.ReplaceAllString(language, "")
	}
	return language
}

// startsItem reports whether b stands where a task's box could.
func startsItem(b *block) bool {
	isItem := b.parent.node.Role() == doc.ListItem || is(b.parent.node, definition)
	return isItem && b.index == 0 && b.parent.lead == ""
}

func (f *banFinder) zoneOf(code *block) zone {
	switch {
	case code.form == indented:
		return codeBlocks | indentedCode
	case f.isFragileFence(code):
		return codeBlocks | fragileFences
	}
	return codeBlocks
}

// isNestedFence reports whether b is fenced code inside a container.
func isNestedFence(b *block) bool {
	return b.node.Role() == doc.CodeBlock && b.form != indented && b.parent.parent != nil
}

// isFragileFence reports whether the content of code is prose to Python-Markdown
// without its SuperFences extension. That knows fences only at the top level. One
// in a container passes for a code span, as long as it has backticks and no
// line that ends a paragraph.
func (t *tree) isFragileFence(code *block) bool {
	if !isNestedFence(code) {
		return false
	}
	endsParagraph := func(line string) bool {
		line = trimIndent(line)
		return line == "" || strings.ContainsAny(line[:1], "#>=-*+_<[0123456789")
	}
	return t.text[code.start] == '~' || slices.ContainsFunc(codeLines(code.node), endsParagraph)
}

func (f *banFinder) searchInline(block *doc.Node, in zone, content doc.Fragment) {
	for _, n := range content.All() {
		switch {
		case !isCode(n):
			f.passRawTags(n)
		case n.Marks().Filter(isSpan).Len() > 0:
			f.searchCode(block, in|codeInTags, n.Text())
		default:
			f.searchCode(block, in, n.Text())
		}
	}
}

// passRawTags notes whether the preserved markup in n starts or ends a raw section.
func (f *banFinder) passRawTags(n *doc.Node) {
	if !f.hasRaw {
		return
	}
	for _, tag := range rawTag.FindAllStringSubmatch(n.Source(), -1) {
		f.inRaw = tag[1] == ""
	}
}

// searchCode searches code, in which raw sections may start and end.
func (f *banFinder) searchCode(block *doc.Node, in zone, code string) {
	from := 0
	if f.hasRaw {
		for _, at := range rawTag.FindAllStringSubmatchIndex(code, -1) {
			opens := at[2] < 0
			if opens && f.inRaw {
				continue // it is only shown
			}
			f.search(block, in, code[from:at[0]])
			f.matches = append(f.matches, liveMatch{code[at[0]:at[1]], runsTemplateTag, block})
			from, f.inRaw = at[1], opens
		}
	}
	f.search(block, in, code[from:])
}

// searchText searches the text of a block, if any ban holds there.
func (f *banFinder) searchText(block *doc.Node, in zone) {
	if slices.ContainsFunc(f.bans, func(b ban) bool { return b.in&in != 0 }) {
		f.search(block, in, codeText(block.Content()))
	}
}

func (f *banFinder) search(block *doc.Node, in zone, text string) {
	for _, b := range f.bans {
		holds := b.in&in != 0 && !(b.outsideRaw && f.inRaw)
		if !holds || !strings.ContainsAny(text, b.sign) {
			continue
		}
		for _, groups := range b.pattern().FindAllStringSubmatch(text, -1) {
			if match := groups[len(groups)-1]; match != "" {
				f.matches = append(f.matches, liveMatch{match, b.reason, block})
			}
		}
	}
}
