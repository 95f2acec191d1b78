package markdown

import (
	"strings"
	"sync"

	"github.com/stet-engine/stet/doc"
)

// habits are the spellings that a file uses most, which new content follows.
type habits struct {
	emphasis  map[doc.Role]string
	hardBreak string // before the line end
	spelling  *fileSpelling
	blocks    func() *blockHabits // most edits do not need it, and it takes a walk over all blocks
}

// blockHabits are the habits that concern blocks.
type blockHabits struct {
	rule, fence  string
	indentCode   bool
	underlined   [7]bool // by heading level
	closedATX    bool    // "## Title ##"
	bullet       marker
	nestedBullet marker
	number       marker
	sameNumbers  bool // "1." for every item
	loose        bool
	tabs         bool // the content of items is indented with tabs
	nestBy       int  // columns from an item's marker to those of a list in it
	table        *block
}

// A tally counts votes. The first to reach the highest count wins.
type tally[T comparable] struct {
	votes  map[T]int
	winner T
}

func (t *tally[T]) vote(v T) {
	if t.votes == nil {
		t.votes = map[T]int{}
	}
	t.votes[v]++
	if t.votes[v] > t.votes[t.winner] {
		t.winner = v
	}
}

// or returns the winner, or v if there were no votes.
func (t *tally[T]) or(v T) T {
	if t.votes == nil {
		return v
	}
	return t.winner
}

// survey returns the habits of t, and the usual spellings where it has none.
func (t *tree) survey() habits {
	h := habits{spelling: t.fileSpelling(), blocks: sync.OnceValue(t.surveyBlocks)}
	prefer := func(usual, other string) string {
		if t.marks[other] > t.marks[usual] {
			return other
		}
		return usual
	}
	h.emphasis = map[doc.Role]string{doc.Strong: prefer("**", "__"), doc.Emphasis: prefer("*", "_"), doc.Strike: prefer("~~", "~")}
	h.hardBreak = prefer(`\`, "  ")
	return h
}

func (t *tree) surveyBlocks() *blockHabits {
	var (
		h                                          blockHabits
		rule, fence                                tally[string]
		bullet, nested, number                     tally[marker]
		indentCode, closed, same, blankLines, tabs tally[bool]
		underlined                                 [7]tally[bool]
		nestBy                                     tally[int]
	)
	t.root.walk(func(b *block) {
		switch b.node.Role() {
		case doc.HorizontalRule:
			rule.vote(trimEnd(t.text[b.start:t.end(b.first)]))
		case doc.CodeBlock:
			indentCode.vote(b.form == indented)
			if b.form != indented && b.form != tagged {
				fence.vote(t.text[b.start : b.start+3])
			}
		case doc.Heading:
			underlined[b.node.Attrs().Int("level")].vote(b.form == setext)
			if b.form != setext && len(b.lines) > 0 {
				closed.vote(strings.Contains(t.text[b.lines[0].Stop:t.end(b.first)], "#"))
			}
		case doc.Table:
			if h.table == nil {
				h.table = b
			}
		case doc.ListItem:
			if own, ok := t.tabbed(b); ok {
				tabs.vote(own)
			}
		case doc.BulletList, doc.OrderedList:
			m := t.markerOf(b.kids[0])
			inItem := b.parent.node.Role() == doc.ListItem
			if inItem && b.first > b.parent.first {
				outer := t.markerOf(b.parent)
				nestBy.vote(m.indent + outer.width() - outer.indent)
			}
			if len(b.kids) > 1 {
				blankLines.vote(b.kids[1].first > b.kids[0].last+1)
			}
			m.indent = 0
			switch {
			case b.node.Role() == doc.OrderedList:
				if len(b.kids) > 1 {
					same.vote(t.markerOf(b.kids[1]).digits == m.digits)
				}
				m.digits = ""
				number.vote(m)
			case inItem:
				nested.vote(m)
			default:
				bullet.vote(m)
			}
		}
	})
	h.rule, h.fence, h.indentCode = rule.or("---"), fence.or("```"), indentCode.or(false)
	h.underlined[1], h.underlined[2] = underlined[1].or(underlined[2].or(false)), underlined[2].or(underlined[1].or(false))
	h.closedATX, h.sameNumbers, h.loose, h.tabs = closed.or(false), same.or(false), blankLines.or(false), tabs.or(false)
	h.bullet = bullet.or(nested.or(marker{sign: '-', gap: 1}))
	h.nestedBullet, h.number, h.nestBy = nested.or(h.bullet), number.or(marker{sign: '.', gap: 1}), nestBy.or(t.usualNesting())
	return &h
}

// usualNesting returns the columns from an item's marker to those of a list in it, for a file
// that has no example. Four is nested in every renderer, and 0 stands for the item's content.
func (t *tree) usualNesting() int {
	if t.grammar.guessing && t.original != "" {
		return 4
	}
	return 0
}
