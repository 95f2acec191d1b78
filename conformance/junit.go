package conformance

import (
	"cmp"
	"encoding/xml"
	"io"
	"maps"
	"slices"
)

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
	return junitGroup{Name: name, Tests: len(r), Failures: r.Count(Failed), Skipped: r.Count(Skipped) + r.Count(Known)}
}

// WriteJUnit writes the report as JUnit XML. Each case appears once, in the
// suite of its first rule. Its properties are a "rule" for each of its rules
// and, where stet departs from the reference, "departs". A known failure
// counts as skipped.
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
	case Known:
		out.Skipped = &junitNote{Message: "a known failure", Text: r.Detail}
	}
	return out
}
