package markdown

import (
	"regexp"
	"strings"
)

// esm is MDX's imports and exports. They go on to the first blank line at which
// their brackets are closed.
var esm = &extension{
	name:   "import or export",
	active: true,
	blocks: []blockRule{{starts: "ie", needs: "port ", read: readESM}},

	escape: escapeRule{
		hazards: []hazard{parsed("ie", `\A.?\n+(?:(i)mport|(e)xport) `)},
		bans: []ban{
			banned(languages, "x", `^mdx-code-block$`, "Docusaurus would run the code"),
		},
	},
}

// esmStart matches an import or export that no sentence starts like.
var esmStart = regexp.MustCompile(`^(?:` +
	`import\s+(?:[\w$*{][\w$*{},\s]*\sfrom\s*)?['"]` +
	`|export\s+(?:default\s+[\w({<]|(?:const|let|var)\s+[\w$]+\s*=|(?:async\s+)?function\b[\w$\s*]*\(|[{*])` +
	`)`)

func readESM(l *lineStart) *opening {
	hasKeyword := strings.HasPrefix(l.rest, "import ") || strings.HasPrefix(l.rest, "export ")
	if !hasKeyword || !l.atTop || l.inParagraph {
		return nil
	}
	paragraph, _, _ := strings.Cut(l.rest, "\n\n")
	l.scan.budget.spend(len(paragraph), 1)
	if l.guessing && !esmStart.MatchString(paragraph) {
		return nil
	}
	size := statementsLen(l.rest, l.scan.budget)
	if size == 0 {
		size = len(strings.TrimSuffix(paragraph, "\n"))
	}
	return &opening{leaf: sourceBlock, size: size}
}

// statementsLen returns the length of the JavaScript that s starts with, or 0 if its
// brackets never close.
func statementsLen(s string, b *budget) int {
	depth := 0
	for i := 0; i < len(s); i++ {
		b.spend(1, 2)
		switch s[i] {
		case '{', '(', '[':
			depth++
		case '}', ')', ']':
			depth--
		case '\n':
			if depth <= 0 && endsLine(s[i+1:]) {
				return i
			}
		default:
			i += max(0, literalLen(s[i:], b)-1)
		}
	}
	return 0
}

// mdxCodeBlocks are Docusaurus's fences whose content is MDX, which it runs.
var mdxCodeBlocks = &extension{
	name:   "MDX code block",
	active: true,
	blocks: []blockRule{fencedAtomRule(`mdx-code-block`)},
}
