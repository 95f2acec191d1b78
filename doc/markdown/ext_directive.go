package markdown

import (
	"errors"
	"regexp"
	"strings"
)

// directives are MyST's, between fences of backticks, tildes or colons:
//
//	```{admonition} Title
//	:class: tip
//	Body.
//	```
//
// The name says whether the argument is a title, and whether the body is prose or code.
var directives = &extension{
	name:   "directive",
	blocks: []blockRule{{starts: "`~:", needs: "{", read: readDirective}},
}

// activeDirectives are the directives that run code, read files or pass markup through.
var activeDirectives = &extension{
	name:   "active directive",
	active: true,
	blocks: []blockRule{{starts: "`~:", needs: "{", read: readActiveDirective}},
}

var directiveLine = regexp.MustCompile("^(?:`{3,}|~{3,}|:{3,})[ \t]*\\{([A-Za-z][\\w:-]*)\\}[ \t]*(.*)$")

// directiveAt returns the name and the argument of the directive that line opens. As for
// code, a line of backticks is no fence if it has another backtick.
func directiveAt(line string) (name, argument string, ok bool) {
	groups := directiveLine.FindStringSubmatch(line)
	if groups == nil || line[0] == '`' && strings.Contains(groups[2], "`") {
		return "", "", false
	}
	return groups[1], groups[2], true
}

func namePattern(names string) *regexp.Regexp {
	return regexp.MustCompile(`^(?:` + strings.Join(strings.Fields(names), "|") + `)$`)
}

var (
	activeNames = namePattern(`include literalinclude toctree raw eval-rst code-cell auto\w.* glue.*
		jupyter-execute ipython plot program-output command-output bibliography`)
	titledNames = namePattern(`admonition attention caution danger error hint important note seealso tip todo warning
		card dropdown exercise grid-item-card list-table margin rubric sidebar tab tab-item table toggle topic prf:\w+`)
	untitledNames = namePattern(`container deprecated div epigraph figure figure-md glossary grid grid-item image
		tab-set versionadded versionchanged`)
	// Without its title, one of these is an error, and its body is not shown.
	titleNeeders = namePattern(`admonition rubric tab tab-item topic`)
	codeNames    = namePattern(`code code-block sourcecode csv-table doctest graphviz mermaid parsed-literal testcode`)
)

var errNeedsTitle = errors.New("this directive shows nothing without a title; reword the title, or delete the body with it")

// lacksTitle reports whether head opens a directive that needs a title, and has none.
func lacksTitle(head string) bool {
	name, title, ok := directiveAt(firstLine(head))
	return ok && title == "" && titleNeeders.MatchString(name)
}

func readActiveDirective(l *lineStart) *opening {
	name, _, ok := directiveAt(l.line)
	if !ok || l.unclosed || !activeNames.MatchString(name) {
		return nil
	}
	return &opening{leaf: sourceBlock, closes: closedByFence(fenceOf(l.line))}
}

func readDirective(l *lineStart) *opening {
	name, argument, ok := directiveAt(l.line)
	if !ok || l.unclosed {
		return nil
	}
	o := &opening{shape: asContainer, option: directiveOptions(), closes: closedByFence(fenceOf(l.line))}
	switch {
	case name == "math":
		o.shape, o.leaf = asAtom, sourceBlock
	case codeNames.MatchString(name):
		o.shape = asCodeBlock
		if strings.Contains(name, "code") {
			o.language = argument
		}
	case titledNames.MatchString(name):
		o.title = []int{len(l.line) - len(argument), len(l.line)}
	case l.guessing && l.line[0] != ':' && !untitledNames.MatchString(name):
		return nil // it may be a language, as in "```{python}"
	}
	return o
}

var optionLine = regexp.MustCompile(`^:(?:[\w-]+:)?(?:[ \t]|$)`)

// directiveOptions returns the test for the lines that hold a directive's options:
// those like ":name: value", or YAML between two lines of dashes.
func directiveOptions() func(line string) bool {
	first, inYAML, done := true, false, false
	return func(line string) bool {
		line = trimIndent(line)
		opensYAML := first && line == "---"
		first = false
		switch {
		case opensYAML:
			inYAML = true
		case inYAML:
			inYAML, done = line != "---", true
		default:
			return !done && optionLine.MatchString(line)
		}
		return true
	}
}
