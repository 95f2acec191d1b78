package conformance

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"
)

// A Report is the results of a run, in the order of its cases.
type Report []Result

// noRule stands for the rule of a case that lists none.
const noRule = "(no rule)"

// Count returns the number of cases that ended with the given status.
func (r Report) Count(status Status) int {
	n := 0
	for _, result := range r {
		if result.Status == status {
			n++
		}
	}
	return n
}

// Summary returns "N passed, N failed", and ", N skipped" if any were.
func (r Report) Summary() string {
	s := fmt.Sprintf("%d passed, %d failed", r.Count(Passed), r.Count(Failed))
	if n := r.Count(Skipped); n > 0 {
		s += fmt.Sprintf(", %d skipped", n)
	}
	return s
}

// group sorts results under the keys that each has.
func (r Report) group(keys func(*Case) []string) map[string]Report {
	groups := map[string]Report{}
	for _, result := range r {
		for _, key := range keys(&result.Case) {
			groups[key] = append(groups[key], result)
		}
	}
	return groups
}

func rulesOf(c *Case) []string {
	if len(c.Rules) == 0 {
		return []string{noRule}
	}
	return c.Rules
}

// departure returns the fault that the case corrects, as zero keys or one.
func departure(c *Case) []string {
	if c.Departs == "" {
		return nil
	}
	return []string{c.Departs}
}

// heading names the case, its place, its rules and its relation to the reference.
func (r *Result) heading() string {
	c := &r.Case
	s := c.place()
	if c.ID != "" {
		s = fmt.Sprintf("%s (%s)", c.ID, s)
	}
	if len(c.Rules) > 0 {
		s += " [" + strings.Join(c.Rules, " ") + "]"
	}
	if c.Departs != "" {
		s += ", where stet departs from the reference: " + c.Departs
	}
	if c.Fault != "" {
		s += ", which expects a fault of the reference: " + c.Fault
	}
	return s
}

// WriteText writes a line for each rule, a line for each kind of departure
// from the reference, each skipped case with its reason, and each failed case
// with its diffs. The last line is the [Report.Summary].
func (r Report) WriteText(w io.Writer) error {
	rules, err := Rules()
	if err != nil {
		return err
	}
	texts := map[string]string{}
	for _, rule := range rules {
		texts[rule.ID] = rule.Text
	}

	var b strings.Builder
	writeTable(&b, "Rules", r.group(rulesOf), texts)
	writeTable(&b, "Where stet departs from the reference", r.group(departure), nil)
	for _, status := range []Status{Skipped, Failed} {
		for _, result := range r {
			if result.Status == status {
				fmt.Fprintf(&b, "%s %s\n", status.tag(), printable(result.heading()))
				for line := range strings.SplitSeq(result.Detail, "\n") {
					fmt.Fprintf(&b, "    %s\n", printable(line))
				}
				b.WriteString("\n")
			}
		}
	}
	_, err = fmt.Fprintf(w, "%s%s\n", b.String(), r.Summary())
	return err
}

func (s Status) tag() string {
	switch s {
	case Failed:
		return "FAIL"
	case Skipped:
		return "SKIP"
	}
	return "ok"
}

// writeTable writes a line for each group, with its text if it failed.
func writeTable(b *strings.Builder, title string, groups map[string]Report, texts map[string]string) {
	if len(groups) == 0 {
		return
	}
	fmt.Fprintf(b, "%s:\n", title)
	table := tabwriter.NewWriter(b, 0, 0, 2, ' ', 0)
	for _, key := range slices.Sorted(maps.Keys(groups)) {
		group, status, text := groups[key], Passed, ""
		if group.Count(Failed) > 0 {
			status = Failed
			if texts[key] != "" {
				text = ": " + texts[key]
			}
		} else if group.Count(Passed) == 0 {
			status = Skipped
		}
		// Counts here are not worded as the summary is, so that a search for
		// the summary finds one line.
		fmt.Fprintf(table, "  %s\t%s\t%d/%d%s\n", status.tag(), printable(key), group.Count(Passed), len(group), text)
	}
	table.Flush()
	b.WriteString("\n")
}

// printable escapes the characters that a terminal would act on.
func printable(s string) string {
	var b strings.Builder
	for _, r := range s {
		if r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// junitGroup is both the root, which holds suites, and a suite, which holds cases.
type junitGroup struct {
	Name     string       `xml:"name,attr"`
	Tests    int          `xml:"tests,attr"`
	Failures int          `xml:"failures,attr"`
	Skipped  int          `xml:"skipped,attr"`
	Suites   []junitGroup `xml:"testsuite"`
	Cases    []junitCase  `xml:"testcase"`
}

type junitCase struct {
	Name       string          `xml:"name,attr"`
	Class      string          `xml:"classname,attr"`
	File       string          `xml:"file,attr,omitempty"`
	Line       int             `xml:"line,attr,omitempty"`
	Properties []junitProperty `xml:"properties>property"`
	Failure    *junitNote      `xml:"failure"`
	Skipped    *junitNote      `xml:"skipped"`
}

type junitProperty struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

type junitNote struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

func (r Report) junit(name string) junitGroup {
	return junitGroup{Name: name, Tests: len(r), Failures: r.Count(Failed), Skipped: r.Count(Skipped)}
}

// WriteJUnit writes the report as JUnit XML. Each case appears once, in the
// suite of its first rule. Its properties are a "rule" for each of its rules
// and, where stet departs from the reference, "departs".
func (r Report) WriteJUnit(w io.Writer) error {
	root := r.junit("conformance")
	groups := r.group(func(c *Case) []string { return rulesOf(c)[:1] })
	for _, rule := range slices.Sorted(maps.Keys(groups)) {
		suite := groups[rule].junit(rule)
		for _, result := range groups[rule] {
			suite.Cases = append(suite.Cases, result.junit(rule))
		}
		root.Suites = append(root.Suites, suite)
	}
	if _, err := io.WriteString(w, xml.Header); err != nil {
		return err
	}
	enc := xml.NewEncoder(w)
	enc.Indent("", "  ")
	if err := enc.EncodeElement(root, xml.StartElement{Name: xml.Name{Local: "testsuites"}}); err != nil {
		return err
	}
	_, err := io.WriteString(w, "\n")
	return err
}

func (r *Result) junit(class string) junitCase {
	c := &r.Case
	out := junitCase{Name: c.name(), Class: class, File: c.File, Line: c.Line}
	for _, rule := range c.Rules {
		out.Properties = append(out.Properties, junitProperty{"rule", rule})
	}
	if c.Departs != "" {
		out.Properties = append(out.Properties, junitProperty{"departs", c.Departs})
	}
	switch r.Status {
	case Failed:
		out.Failure = &junitNote{r.heading(), cmp.Or(c.Departs, "mismatch"), r.Detail}
	case Skipped:
		out.Skipped = &junitNote{Message: r.Detail}
	}
	return out
}
