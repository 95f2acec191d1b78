package command_test

import (
	"errors"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/schemas"
	"github.com/stet-engine/stet/limit"
	"github.com/stet-engine/stet/transform"
	"github.com/stet-engine/stet/transform/command"
)

var shortCell = regexp.MustCompile(`^(#?)([a-z]*)(?:-(\d+))?(?:\|(\d+))?(>?)\.?$`)

// table returns the HTML of up to three sections, head first, each "row / row".
// A cell is "." if empty, with # before for a header, and after it -colspan,
// |rowspan, and > if it is aligned right.
func table(sections ...string) string {
	if len(sections) == 1 {
		sections = []string{"", sections[0]}
	}
	html := ""
	for i, section := range sections {
		if section == "" {
			continue
		}
		name := []string{"thead", "tbody", "tfoot"}[i]
		html += "<" + name + ">"
		for row := range strings.SplitSeq(section, "/") {
			html += "<tr>"
			for cell := range strings.FieldsSeq(row) {
				m := shortCell.FindStringSubmatch(cell)
				tag := map[string]string{"": "td", "#": "th"}[m[1]]
				html += "<" + tag
				for j, attr := range []string{" colspan='" + m[3] + "'", " rowspan='" + m[4] + "'", " align='right'"} {
					if m[3+j] != "" {
						html += attr
					}
				}
				html += ">" + m[2] + "</" + tag + ">"
			}
			html += "</tr>"
		}
		html += "</" + name + ">"
	}
	return "<table>" + html + "</table>"
}

func TestTables(t *testing.T) {
	full := table("#a #b>", "c d>", "e f")
	cols := func(markup, rows string) string { return strings.Replace(table(rows), "<tbody>", markup+"<tbody>", 1) }
	runs := []run{
		{"addRowBefore", "a", full, table("#. #> / #a #b>", "c d>", "e f")},
		{"addRowAfter", "a", full, table("#a #b>", ". > / c d>", "e f")},
		{"addRowAfter", "c", full, table("#a #b>", "c d> / . >", "e f")},
		{"addRowBefore", "e", full, table("#a #b>", "c d> / . >", "e f")},
		{"addRowAfter", "*", full, table("#a #b>", "c d>", "e f / . .")},
		{"addRowAfter", "a", table("#a #b", ""), table("#a #b", ". .")},
		{"addRowAfter", "a", table("#a #b / #c d"), table("#a #b / #. . / #c d")},
		{"addRowAfter", "b", table("a|2 b / c"), table("a|3 b / . / c")},
		{"addRowAfter", "a", table("a|2 b / c"), table("a|2 b / c / . .")},
		{"addRowAfter", "table_row:a", table("a|2 b / c"), table("a|3 b / . / c")},
		{"addRowAfter", "c", table("a|9 b / c"), table("a|2 b / c / . .")},
		{"deleteRow", "a", full, table("", "c d>", "e f")},
		{"deleteRow", "c..e", full, table("#a #b>", "")},
		{"deleteRow", "a", table("a b|3 c / d e / f g"), table("d b|2 e / f g")},
		{"deleteRow", "c", table("a|2 b / c"), table("a b")},
		{"deleteRow", "*", full, refused},
		{"addColumnAfter", "b", full, table("#a #b> #>", "c d> >", "e f .")},
		{"addColumnBefore", "c", table("a-2 / b c"), table("a-3 / b . c")},
		{"addColumnAfter", "a", table("#a b / #c d"), table("#a . b / #c . d")},
		{"addColumnBefore", "a", table("#a b / #c d"), table("#. #a b / #. #c d")},
		{"addColumnAfter", "a", table("a|2 b / c"), table("a|2 . b / . c")},
		{"addColumnAfter", "b", table("a b / c"), table("a b . / c . .")},
		{"deleteColumn", "b", table("a-2 / b c"), table("a / c")},
		{"deleteColumn", "a", table("a|2 b / c"), table("b / c")},
		{"deleteColumn", "a", table("a b / c"), table("b / .")},
		{"deleteColumn", "a", table("a / b"), refused},
		{"deleteColumn", "table_row:a", full, refused},
		{"addRowAfter", "a", "<p>a</p>", refused},
		{"addColumnBefore", "b", cols("<colgroup><col><col width='9'></colgroup>", "a b"), cols("<colgroup><col><col><col width='9'></colgroup>", "a . b")},
		{"deleteColumn", "b", cols("<colgroup><col span='3'></colgroup>", "a b c"), cols("<colgroup><col span='2'></colgroup>", "a c")},
		{"deleteColumn", "a", cols("<colgroup><col></colgroup>", "a b"), table("b")},
	}
	check(t, schemas.OpenLeaf(), append(runs, run{"deleteRow", "a", strings.Replace(table("a b / c d"), ">b<", "><kbd>b</kbd><", 1), refused}))
	check(t, schemas.Page(), append(runs,
		run{"deleteRow", "a", strings.Replace(table("a / c"), ">a<", "><p>a</p><!--1--><", 1), table("c") + "<!--1-->"},
		run{"deleteColumn", "b", cols("<colgroup id='x'></colgroup><colgroup id='y'></colgroup>", "a b"), cols("<colgroup id='x'></colgroup>", "a")},
	))
	const md = "| a | b |\n| - | -: |\n| c | d |"
	check(t, schemas.Markdown(), []run{
		{"addRowAfter", "a", md, "| a | b |\n| - | -: |\n| | |\n| c | d |"},
		{"addColumnAfter", "d", md, "| a | b | |\n| - | -: | -: |\n| c | d | |"},
		{"addRowBefore", "a", md, refused},
		{"deleteRow", "a", md, refused},
		{"deleteRow", "c", md, "| a | b |\n| - | -: |"},
	})
}

func TestHugeSpansHitTheLimit(t *testing.T) {
	tr := transform.New(load(t, schemas.OpenLeaf(), table("a|400"+strings.Repeat(" / .", 400))))
	must(t, tr.SetNodeAttribute(2, "colspan", 1000))
	c, _ := command.Default().Lookup("addRowAfter")
	if err := c.Run(tr, find(t, tr.Doc(), "a"), ""); !errors.Is(err, limit.ErrExceeded) {
		t.Errorf("error = %v, want a limit error", err)
	}
}

// layout returns the text in each slot of a table, and fails if cells overlap or leave a hole.
func layout(t *testing.T, table *doc.Node) [][]string {
	slots, width := map[[2]int]string{}, 0
	for y, row := range table.Content().All() {
		x := 0
		for _, cell := range row.Content().All() {
			for slots[[2]int{y, x}] != "" {
				x++
			}
			for dy := range cell.Attrs().Int("rowspan") {
				for dx := range cell.Attrs().Int("colspan") {
					if at := [2]int{y + dy, x + dx}; slots[at] == "" {
						slots[at], width = "_"+cell.Content().PlainText(), max(width, x+dx+1)
					} else {
						t.Fatalf("cells overlap in %v", table)
					}
				}
			}
		}
	}
	grid := make([][]string, table.Content().Len())
	for y := range grid {
		for x := range width {
			grid[y] = append(grid[y], slots[[2]int{y, x}])
		}
		if slices.Contains(grid[y], "") || len(slots) != width*len(grid) {
			t.Fatalf("not a rectangle: %v", table)
		}
	}
	return grid
}

func transposed(grid [][]string) [][]string {
	out := make([][]string, len(grid[0]))
	for _, row := range grid {
		for x, s := range row {
			out[x] = append(out[x], s)
		}
	}
	return out
}

func randomTable(r *rand.Rand) string {
	height, width, name := 1+r.IntN(4), 1+r.IntN(4), 'a'
	busy, rows := make([]int, width), make([]string, height)
	for y := range rows {
		for x := 0; x < width; x++ {
			if busy[x] > y {
				continue
			}
			down, across := 1+r.IntN(2)*r.IntN(height-y), 0
			for ; across == 0 || x+across < width && busy[x+across] <= y && r.IntN(3) == 0; across++ {
				busy[x+across] = y + down
			}
			rows[y] += " " + string(name) + "-" + strconv.Itoa(across) + "|" + strconv.Itoa(down)
			name++
		}
	}
	return table(strings.Join(rows, "/"))
}

// Under any spans, a command does to the table what it does to a plain grid of its slots.
func TestTablesAgainstAGrid(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		src := randomTable(r)
		d := load(t, schemas.OpenLeaf(), src)
		before := layout(t, d.Content().First())
		name := before[r.IntN(len(before))][r.IntN(len(before[0]))]
		for id := range strings.FieldsSeq(strings.ReplaceAll(command.TableToolbar, "|", "")) {
			turn := func(grid [][]string) [][]string { return grid }
			if strings.Contains(id, "Column") {
				turn = transposed
			}
			lines, holds := slices.Clone(turn(before)), func(line []string) bool { return slices.Contains(line, name) }
			if at := slices.IndexFunc(lines, holds); strings.HasPrefix(id, "delete") {
				lines = slices.DeleteFunc(lines, holds)
			} else {
				for strings.HasSuffix(id, "After") && at < len(lines) && holds(lines[at]) {
					at++
				}
				added := slices.Repeat([]string{"_"}, len(lines[0]))
				for i := range added {
					if at > 0 && at < len(lines) && lines[at-1][i] == lines[at][i] {
						added[i] = lines[at][i]
					}
				}
				lines = slices.Insert(lines, at, added)
			}
			c, _ := command.Default().Lookup(id)
			tr := transform.New(d)
			err := c.Run(tr, find(t, d, name[1:]), "")
			if len(lines) == 0 && errors.Is(err, command.ErrNotApplicable) {
				continue
			}
			if got := turn(layout(t, tr.Doc().Content().First())); err != nil || !slices.EqualFunc(got, lines, slices.Equal) {
				t.Fatalf("%s at %s of %s (error: %v)\n got %v\nwant %v", id, name, src, err, got, lines)
			}
		}
	}
}
