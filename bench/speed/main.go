// Speed times stet beside its peers, and prints two Markdown tables. One has the stet command
// beside the tools that people use on files. The other has the library beside its parsers and
// ProseMirror. Run it from the root of the repository:
//
//	go run ./bench/speed -pages FOLDER,… [FILE.html…]
//	go run ./bench/speed -rows edit
//	go run ./bench/speed -rows library [-sizes 10,100,1000,10000] [-peer=false] [FILE.html…]
//
// The first table needs Linux, Node and npm. ProseMirror needs Chromium too.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"strconv"
	"strings"
)

// peerDir has the peers' scripts and packages.
const peerDir = "bench/speed"

func main() {
	log.SetFlags(0)
	rows := flag.String("rows", "edit,find,rename,revert,dense,library", "the `rows` to measure; library is the second table")
	pages := flag.String("pages", "", "`folders` of real pages, which the rows find and rename copy")
	stet := flag.String("stet", "", "the `binary` to time, in place of one built from this source")
	sizes := flag.String("sizes", "10,100,1000,10000", "sizes of the second table's generated articles, in `KB`")
	withPeer := flag.Bool("peer", true, "also time ProseMirror")
	flag.Parse()

	commandRows := slices.DeleteFunc(list(*rows), func(row string) bool { return row == "library" })
	if len(commandRows) > 0 {
		timeCommand(commandRows, *stet, list(*pages))
	}
	if slices.Contains(list(*rows), "library") {
		timeLibrary(list(*sizes), flag.Args(), *withPeer)
	}
}

func list(commas string) []string {
	return strings.FieldsFunc(commas, func(r rune) bool { return r == ',' })
}

// timeCommand prints the first table. After a failure, its files stay to be looked at.
func timeCommand(rows []string, stet string, pages []string) {
	b := newBench(stet, pages)
	known := map[string]func(){"edit": b.edit, "find": b.find, "rename": b.rename, "revert": b.revert, "dense": b.dense}
	for _, row := range rows {
		expect(known[row] != nil, "-rows: there is no row %q", row)
		log.Print("timing ", row)
		known[row]()
	}
	fmt.Println(b)
	check(os.RemoveAll(b.dir))
}

func timeLibrary(sizes, files []string, withPeer bool) {
	var pm *peer
	if withPeer {
		pm = new(newPeer(peerDir))
	}
	t := new(table)
	run := func(d document) {
		log.Print("timing ", d.name)
		t.columns = append(t.columns, d.name)
		measure(t, d, pm)
	}
	for _, size := range sizes {
		kb := must(strconv.Atoi(size))
		name := size + " KB"
		if kb%1000 == 0 {
			name = fmt.Sprint(kb/1000, " MB")
		}
		run(newDocument(name, article(kb*1000)))
	}
	for _, path := range files {
		run(readDocument(path))
	}
	fmt.Println(t)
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
