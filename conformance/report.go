package conformance

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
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

// Summary returns "N passed, N failed", then ", N skipped" and ", N known to
// fail" if there are any.
func (r Report) Summary() string {
	s := fmt.Sprintf("%d passed, %d failed", r.Count(Passed), r.Count(Failed))
	if n := r.Count(Skipped); n > 0 {
		s += fmt.Sprintf(", %d skipped", n)
	}
	if n := r.Count(Known); n > 0 {
		s += fmt.Sprintf(", %d known to fail", n)
	}
	return s
}

// with returns the results that have the given status.
func (r Report) with(status Status) Report {
	return slices.DeleteFunc(slices.Clone(r), func(result Result) bool { return result.Status != status })
}

// split parts the cases in which stet departs from the reference from the others.
func (r Report) split() (departures, others Report) {
	for _, result := range r {
		if result.Case.Departs != "" {
			departures = append(departures, result)
		} else {
			others = append(others, result)
		}
	}
	return departures, others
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

// maxDepartureDiffs is how many departures may fail before the text report
// only names them. A copy of the reference fails them all, on purpose.
const maxDepartureDiffs = 10

// WriteText writes the report for a person to read, with what matters most last:
//
//   - a line for each rule, and for each kind of departure from the reference;
//   - each reason for which cases were skipped;
//   - the failed departures, with their diffs if there are at most ten;
//   - every other failure, with its diffs;
//   - if a departure failed, the departures and the other cases counted apart;
//   - the [Report.Summary].
func (r Report) WriteText(w io.Writer) error {
	rules, err := Rules()
	if err != nil {
		return err
	}
	var b strings.Builder
	r.writeRules(&b, rules)
	r.writeDepartures(&b)
	r.writeSkips(&b)

	departures, others := r.split()
	failed := departures.with(Failed)
	if len(failed) > maxDepartureDiffs {
		b.WriteString("Failed departures (run a few alone to see their diffs):\n")
		for _, result := range failed {
			fmt.Fprintf(&b, "  %s\n", visible(result.Case.name()+": "+result.Case.Departs))
		}
		b.WriteString("\n")
	} else {
		failed.writeFailures(&b)
	}
	others.with(Failed).writeFailures(&b)

	// Only the summary is worded "N passed", so that a search for it finds one line.
	if len(failed) > 0 {
		fmt.Fprintf(&b, "Departures from the reference: %s\n", departures.failing())
		fmt.Fprintf(&b, "Other cases: %s\n", others.failing())
	}
	_, err = fmt.Fprintf(w, "%s%s\n", b.String(), r.Summary())
	return err
}

// failing says how many of the cases that ran have failed.
func (r Report) failing() string {
	return fmt.Sprintf("%d failing of %d", r.Count(Failed), len(r)-r.Count(Skipped))
}

// score says how many of the cases have passed.
func (r Report) score() string { return fmt.Sprintf("%d/%d", r.Count(Passed), len(r)) }

// verdict is the word that sums up a row of a table.
func (r Report) verdict() string {
	switch {
	case r.Count(Failed) > 0:
		return "FAIL"
	case r.Count(Known) > 0:
		return "KNOWN"
	case r.Count(Passed) > 0:
		return "ok"
	}
	return "SKIP"
}

// writeRules writes a line for each rule. One that only departures break is
// marked DEPARTS, and one that other cases break is spelled out.
func (r Report) writeRules(b *strings.Builder, rules []Rule) {
	texts := map[string]string{}
	for _, rule := range rules {
		texts[rule.ID] = ": " + rule.Text
	}
	writeTable(b, "Rules", r.group(rulesOf), func(rule string, group Report) (verdict, note string) {
		departures, others := group.split()
		verdict, note = group.verdict(), group.score()
		if departures.Count(Failed) > 0 {
			verdict = "DEPARTS"
			note = fmt.Sprintf("%s, and departures %s", others.score(), departures.score())
		}
		if others.Count(Failed) > 0 {
			return "FAIL", note + texts[rule]
		}
		return verdict, note
	})
}

func (r Report) writeDepartures(b *strings.Builder) {
	writeTable(b, "Where stet departs from the reference", r.group(departure), func(_ string, group Report) (verdict, note string) {
		return group.verdict(), group.score()
	})
}

// writeTable writes a line for each group, in the order of their keys.
func writeTable(b *strings.Builder, title string, groups map[string]Report, row func(string, Report) (verdict, note string)) {
	if len(groups) == 0 {
		return
	}
	fmt.Fprintf(b, "%s:\n", title)
	table := tabwriter.NewWriter(b, 0, 0, 2, ' ', 0)
	for _, key := range slices.Sorted(maps.Keys(groups)) {
		verdict, note := row(key, groups[key])
		fmt.Fprintf(table, "  %s\t%s\t%s\n", verdict, visible(key), note)
	}
	table.Flush()
	b.WriteString("\n")
}

// writeSkips writes the first case that was skipped for each reason, and counts the rest.
func (r Report) writeSkips(b *strings.Builder) {
	skips := r.with(Skipped)
	counts := map[string]int{}
	for _, result := range skips {
		counts[result.skipReason()]++
	}
	for _, result := range skips {
		n := counts[result.skipReason()]
		delete(counts, result.skipReason())
		if n == 1 {
			writeEntry(b, "SKIP "+result.heading(), result.Detail)
		} else if n > 1 {
			writeEntry(b, fmt.Sprintf("SKIP %s, and %d more", result.heading(), n-1), result.Detail)
		}
	}
}

// skipReason returns the detail of a skipped case, less the step at which it was skipped.
func (r *Result) skipReason() string {
	start := strings.Index(r.Detail, ErrUnsupported.Error())
	return r.Detail[max(start, 0):]
}

func (r Report) writeFailures(b *strings.Builder) {
	for _, result := range r {
		writeEntry(b, "FAIL "+result.heading(), result.Detail)
	}
}

func writeEntry(b *strings.Builder, heading, detail string) {
	fmt.Fprintln(b, visible(heading))
	for line := range strings.SplitSeq(detail, "\n") {
		fmt.Fprintf(b, "    %s\n", visible(line))
	}
	b.WriteString("\n")
}
