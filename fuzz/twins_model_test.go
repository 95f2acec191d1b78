package fuzz

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// A manual is a model of a page that is full of equal text. Each piece of text in
// it is a spot, whose pointer is its hidden identity: the model moves spots about,
// and the editor is shown only the file that results.
type manual struct {
	random   *rand.Rand
	sections []*section
	key      []*spot // a last section, which never changes
	names    int
}

type spot struct {
	text   string
	unique bool
}

type section struct {
	title       *spot
	notes       [][]*spot // paragraphs, of which a question and its answer stay together
	items       [][]*spot // each with its sub-items
	rows        [][]*spot // the header first
	subsections []*section
}

// name returns a spot whose text is in no other, not even as a part.
func (m *manual) name(format string) *spot {
	m.names++
	return &spot{fmt.Sprintf(format, 100+m.names), true}
}

func (m *manual) oneOf(texts ...string) *spot { return &spot{text: texts[m.random.IntN(len(texts))]} }

const (
	unsupported = "Not supported."
	preview     = "This is a preview, and may change."
)

func newManual(seed uint64) *manual {
	m := &manual{random: rand.New(rand.NewPCG(seed, 12))}
	for range 2 + m.random.IntN(2) {
		m.sections = append(m.sections, m.newSection())
	}
	// Where text occurs once before and once after, nothing tells a section that was
	// renamed from one that went while another came. So the key has each text again.
	for _, text := range []string{unsupported, preview, "Agreed.", "waiting", "finished", "Installing", "Upgrading"} {
		m.key = append(m.key, m.oneOf(text))
	}
	return m
}

func (m *manual) newSection() *section {
	s := &section{title: m.name("System %d"), notes: [][]*spot{{m.oneOf(unsupported, unsupported, preview)}}}
	for range m.random.IntN(2) {
		s.notes = append(s.notes, []*spot{m.name("Remark %d is made only once.")})
	}
	switch m.random.IntN(5) {
	case 0:
		for range 3 {
			s.notes = append(s.notes, []*spot{m.name("Question %d?"), m.oneOf("Agreed.")})
		}
	case 1:
		for range 3 {
			s.items = append(s.items, []*spot{m.name("Task %d"), m.oneOf("waiting", "waiting", "finished")})
		}
	case 2:
		s.rows = [][]*spot{{m.name("Who %d"), m.name("Month %d"), m.name("Month %d")}}
		for range 3 {
			s.rows = append(s.rows, m.newRow(s))
		}
	case 3:
		for _, title := range []string{"Installing", "Upgrading"} {
			s.subsections = append(s.subsections, &section{title: m.oneOf(title), notes: [][]*spot{{m.oneOf(unsupported)}}})
		}
	}
	return s
}

func (m *manual) newRow(s *section) (row []*spot) {
	for _, header := range s.rows[0] {
		if strings.HasPrefix(header.text, "Who") {
			row = append(row, m.name("Person %d"))
		} else {
			row = append(row, m.oneOf("owing", "owing", "settled"))
		}
	}
	return row
}

func shuffle[T any](m *manual, list []T) {
	m.random.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
}

// renew removes one of list, and adds fresh anywhere.
func renew[T any](m *manual, list []T, fresh T) []T {
	i := m.random.IntN(len(list))
	return slices.Insert(slices.Delete(list, i, i+1), m.random.IntN(len(list)), fresh)
}

// reorder makes a change that c picks.
func (m *manual) reorder(c *choices) {
	kind := c.below(6)
	switch kind {
	case 0:
		shuffle(m, m.sections)
		return
	case 1:
		m.sections = renew(m, m.sections, m.newSection())
		return
	case 2: // a remark goes to another section
		from, to := pick(c, m.sections...), pick(c, m.sections...)
		if i := slices.IndexFunc(from.notes, func(n []*spot) bool { return len(n) == 1 && n[0].unique }); i >= 0 {
			note := from.notes[i]
			from.notes = slices.Delete(from.notes, i, i+1)
			to.notes = append(to.notes, note)
		}
		return
	}
	for _, s := range m.sections {
		switch {
		case kind == 3:
			shuffle(m, s.notes)
			shuffle(m, s.items)
			shuffle(m, s.subsections)
			shuffle(m, s.rows[min(1, len(s.rows)):])
		case s.rows != nil && kind == 4:
			i, j := c.below(3), c.below(3)
			for _, row := range s.rows {
				row[i], row[j] = row[j], row[i]
			}
		case s.rows != nil:
			s.rows = append(s.rows[:1], renew(m, s.rows[1:], m.newRow(s))...)
		case s.items != nil:
			s.items = renew(m, s.items, []*spot{m.name("Task %d"), m.oneOf("waiting")})
		}
	}
}

// A printer writes a manual as a file.
type printer struct {
	strings.Builder
	html  bool
	spots []*spot // in the file's order
}

// put writes markup in the printer's format, with the text of spots for its verbs.
func (p *printer) put(markdown, html string, spots ...*spot) {
	var texts []any
	for _, s := range spots {
		texts = append(texts, s.text)
	}
	if p.html {
		markdown = html
	}
	fmt.Fprintf(p, markdown, texts...)
	p.spots = append(p.spots, spots...)
}

// print returns m's file, and its spots in order.
func (m *manual) print(html bool) (string, []*spot) {
	p := &printer{html: html}
	p.put("# Manual\n\n", "<h1>Manual</h1>\n")
	for _, s := range m.sections {
		p.put("## %s\n\n", "<h2>%s</h2>\n", s.title)
		p.body(s)
		for _, sub := range s.subsections {
			p.put("### %s\n\n", "<h3>%s</h3>\n", sub.title)
			p.body(sub)
		}
	}
	p.put("## Key\n\n", "<h2>Key</h2>\n")
	for _, s := range m.key {
		p.put("%s\n\n", "<p>%s</p>\n", s)
	}
	return p.String(), p.spots
}

func (p *printer) body(s *section) {
	for _, note := range slices.Concat(s.notes...) {
		p.put("%s\n\n", "<p>%s</p>\n", note)
	}
	if s.items != nil {
		p.put("", "<ul>\n")
		for _, item := range s.items {
			p.put("- %s\n  - %s\n", "<li>%s<ul><li>%s</li></ul></li>\n", item...)
		}
		p.put("\n", "</ul>\n")
	}
	if s.rows != nil {
		p.put("| %s | %s | %s |\n|-|-|-|\n", "<table>\n<tr><th>%s</th><th>%s</th><th>%s</th></tr>\n", s.rows[0]...)
		for _, row := range s.rows[1:] {
			p.put("| %s | %s | %s |\n", "<tr><td>%s</td><td>%s</td><td>%s</td></tr>\n", row...)
		}
		p.put("\n", "</table>\n")
	}
}
