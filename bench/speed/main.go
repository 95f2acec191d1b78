// Speed times stet beside its parsers and ProseMirror, on the same documents, and
// prints the ratios as a Markdown table. Run it from the root of the repository:
//
//	go run ./bench/speed [-sizes 10,100,1000,10000] [-peer=false] [FILE.html…]
//
// ProseMirror needs Node, npm and Chromium.
package main

import (
	"flag"
	"fmt"
	"log"
	"slices"
	"strconv"
	"strings"
)

func main() {
	log.SetFlags(0)
	sizes := flag.String("sizes", "10,100,1000,10000", "sizes of the generated articles, in `KB`")
	withPeer := flag.Bool("peer", true, "also time ProseMirror")
	flag.Parse()

	var pm *peer
	if *withPeer {
		pm = new(newPeer("bench/speed"))
	}
	t := new(table)
	run := func(d document) {
		log.Print("timing ", d.name)
		t.columns = append(t.columns, d.name)
		measure(t, d, pm)
	}
	for size := range strings.FieldsFuncSeq(*sizes, func(r rune) bool { return r == ',' }) {
		kb := must(strconv.Atoi(size))
		name := size + " KB"
		if kb%1000 == 0 {
			name = fmt.Sprint(kb/1000, " MB")
		}
		run(newDocument(name, article(kb*1000)))
	}
	for _, path := range flag.Args() {
		run(readDocument(path))
	}
	fmt.Println(t)

	fmt.Println("| Replace all | 5,000 blocks | 50,000 blocks | Ratio |\n| --- | --- | --- | --- |")
	const paragraph = "<p>Note %d says that Acme is here.</p>\n"
	for _, c := range [][3]string{{"In memory", "", paragraph}, {"HTML file", "a.html", paragraph}, {"Markdown file", "a.md", "Note %d says that Acme is here.\n\n"}} {
		times := once(replaceAll(5000, c[1], c[2]), replaceAll(50000, c[1], c[2]))
		small, large := times[0], times[1]
		fmt.Printf("| %s | %s | %s | %.1f× |\n", c[0], duration(small), duration(large), large/small)
	}
}

func check(err error) {
	if err != nil {
		log.Fatal("speed: ", err)
	}
}

// A table has a column for each document. Rows come in the order first added.
type table struct {
	columns []string
	rows    [][]string // the work, what it is compared with, and the cells
}

func (t *table) add(work, against, cell string) {
	i := slices.IndexFunc(t.rows, func(row []string) bool { return row[0] == work && row[1] == against })
	if i < 0 {
		i, t.rows = len(t.rows), append(t.rows, []string{work, against})
	}
	t.rows[i] = append(t.rows[i], cell)
}

func (t *table) alone(work string, ours float64) { t.add(work, "time", duration(ours)) }

// times adds how many times as long as a floor the work takes.
func (t *table) times(work, floor string, ours, theirs float64) {
	t.add(work, "× `"+floor+"`", fmt.Sprintf("%.1f (%s)", ours/theirs, duration(ours)))
}

// faster adds how many times as fast as ProseMirror the work is, if that was timed.
func (t *table) faster(work, host string, ours, theirs float64) {
	if theirs == 0 {
		t.alone(work, ours)
		return
	}
	t.add(work, "× faster than in "+host, fmt.Sprintf("%.1f (%s)", theirs/ours, duration(ours)))
}

func (t *table) String() string {
	lines := []string{"| Work | Measure | " + strings.Join(t.columns, " | ") + " |", strings.Repeat("| --- ", 2+len(t.columns)) + "|"}
	for _, row := range t.rows {
		lines = append(lines, "| "+strings.Join(row, " | ")+" |")
	}
	return strings.Join(lines, "\n") + "\n"
}

func duration(seconds float64) string {
	unit := 0
	for ; seconds < 1 && unit < 3; unit++ {
		seconds *= 1000
	}
	digits := 0
	if seconds < 10 {
		digits = 1
	}
	return strconv.FormatFloat(seconds, 'f', digits, 64) + " " + [...]string{"s", "ms", "µs", "ns"}[unit]
}
