package markdown

import (
	"slices"
	"strings"
)

// What each renderer makes of text, as the tests in internal/renderers check with
// the renderer itself. hazard.go and ban.go say how to read the patterns. In
// short, \x01 stands for an escape, \x02 for markup, and \x00\n for the start of
// the file. What an extension adds is in its own file.

const (
	runsTemplateTag = "this file's site generator would run it as a template tag"
	includesFile    = "this file's site generator would put another file in its place"
)

var everyRenderer = escapeRule{
	hazards: []hazard{
		parsed("-+", `\x00\n(?:(-)--|(\+)\+\+)`), // front matter, which after "---js" is run
		// A bare URL ends at a space, and shows the escapes in it.
		parsed(":", `(:)//[^\s<]*\x01`),
		parsed(".", `www(\.)[^\s<]*\x01`),
	},
	bans: []ban{
		banned(languages, "{}<>\"'`=&\\", `.+`, "some renderers take it for attributes, or for code to run"),
		banned(footnoteStarts, ":", `(?i)^\s*<?(?:javascript|vbscript|data):\S.*`, "a renderer that has no footnotes would link to it"),
	},
}

// Hazards that several renderers share.
var (
	// Parsers differ in what may follow the start of a tag.
	tagStart = parsed("<", `<[A-Za-z/!?]`)
	tagEnd   = parsed(">", `<[A-Za-z/!?][^<>]*>`).asWhole()

	// Older parsers have no rules of flanking, and pair signs wherever they can.
	looseEmphasis = []hazard{
		parsed("*", `\S\*+|\*+\S`),
		parsed("_", `[^\pL\pN_](_+)\S|\S(_+)[^\pL\pN_]`),
		parsed("`", "`"),
	}

	// They also take spaces in an address, and any name for a reference.
	looseLinks = []hazard{
		parsed("(", `\]\s?\(`),
		parsed("[", `(?m)^\*?(\[).*\]\s?:`),
		parsed("&", `&#|&\w+;`),
		parsed("^", `[\x02\[]\^`), // a footnote mark, also at the start of a link's text
	}

	// Smart punctuation turns these into dashes and an ellipsis. Curled quotes
	// are left to the site.
	smartPunctuation = parsed("-.", `-(-+)|\.(\.\.+)|\. (\.) \.`)
	// The same, for a renderer that leaves bare URLs alone.
	smartPunctuationOutsideURLs = parsed("-.", `://\S*|-(-+)|\.(\.\.+)|\. (\.) \.`)

	dollarPair = parsed("$", `\$[^$]*\$`)
	// To some, math also ends at a dollar that is escaped, or in code.
	dollarBeforeMask = parsed("$", `\$[^$]*[\x01\x02]`)

	// Python-Markdown pairs part of a run of backticks with those of later code, which is then prose.
	backtickBeforeMarkup = parsed("`", "(?s)`.*\x02")

	tildeRun       = parsed("~", `~~+`)
	emojiName      = parsed(":", `(:)(?:[\w+-]*[A-Za-z][\w+-]*|[+-]1|100):`)
	underlineSigns = parsed("=-", `(?m)^([=-])[=\- ]*$`)
)

// templatesInCode holds in a file over which Liquid or Jinja runs. "{{</*"
// starts a shortcode that Hugo only shows, so what follows it may change.
var templatesInCode = escapeRule{bans: []ban{
	banned(allCode, "{", `(?s)\{\{[<%]/\*|\{\{.*?\}\}|\{%.*?%\}|\{[{%]`, runsTemplateTag).unlessRaw(),
}}

var jinjaInCode = escapeRule{bans: []ban{banned(allCode, "{", `\{#`, runsTemplateTag).unlessRaw()}}

// pipesInCode is for renderers that find code spans before they split a row into cells.
var pipesInCode = banned(codeInCells, "|", `\|`, "this file's renderer would show a backslash before it")

// tagsInTags is for kramdown, to which backticks in <kbd> or <code> are text.
var tagsInTags = banned(codeInTags, "<", `<[A-Za-z/!?].*`, "between HTML tags, some renderers would not read it as code")

// fencesAsProse holds until a file shows that its site reads nested fences.
var fencesAsProse = escapeRule{bans: []ban{
	banned(fragileFences, "<{(", `<[A-Za-z][^<>]*>|\{[^{}]*\bon\w+=|\]\(\s*\w+script:`,
		"Python-Markdown without SuperFences would not read this nested block as code; put it outside the list or box"),
}}

// kramdownTables are made of any paragraph whose first line has a pipe.
var kramdownTables = escapeRule{hazards: []hazard{parsed("|", `\|`)}}

// githubSpelling is for cmark-gfm. GitHub Pages may run Liquid over the same file.
var githubSpelling = spelling{
	rule: escapeRule{hazards: []hazard{tagStart, parsed("{%", `\{([{%])`).asActive()}},
}

// unknownSpelling is GitHub's, but with a reference where a backslash would leave
// something active in another renderer.
var unknownSpelling = spelling{
	noBackslash:        "<&}",
	nestBy:             4, // Python-Markdown needs that, and all others take it
	referencedInValues: "<{",
	noBackslashBreak:   true,
	autolinks:          webAutolinks,
	templates:          mayBeTemplated,
	jinja:              true,
	topLevelFences:     true,
	rule:               escapeRule{hazards: slices.Concat([]hazard{tagStart, tagEnd, backtickBeforeMarkup}, looseLinks[:2]), bans: []ban{tagsInTags}},
}

// mkdocsSpelling is for Python-Markdown with the PyMdown extensions.
var mkdocsSpelling = spelling{
	trimsCode: true,
	configure: configureMkDocs,
	// Arithmatex takes "\(" for math.
	noBackslash:           `"%&',/:;<=?@^~()`,
	dollarNeedsMath:       true,
	valuesTakeNoBackslash: true,
	referencedInValues:    "<>{}$'`*\\\"",
	noBackslashBreak:      true,
	autolinks:             webAutolinks,
	templates:             mayBeTemplated,
	jinja:                 true,
	topLevelFences:        true,
	rule: escapeRule{
		hazards: slices.Concat(looseEmphasis, looseLinks, []hazard{
			parsed("<", `<\S`), tagEnd, dollarPair, emojiName, underlineSigns,
			parsed(`\`, `\\[^\pL\pN]|\\begin`),
			parsed("#", `(?m)^#|(?m)#$`),
			parsed(":", `\x00\n[\w-]+:`),      // MkDocs takes "Key: value" there for metadata
			parsed("[", `\[TOC\]`),            // the table of contents
			preprocessed("[", `(?m)^\\\[`),    // Arithmatex
			parsed("~", `~[^\s~]+~|~~`),       // Tilde
			parsed("^", `\^[^\s^]+\^|\^\^`),   // Caret
			parsed("+", `(\+)\+[\w"']`),       // Keys
			parsed("#!?@", `([#!?])\d|(@)\w`), // MagicLink
			parsed("(/<>", `(\()(?:c|r|tm)\)|\bc(/)o\b|\+(/)-|=(/)=|(<)--|--(>)|\d(/)\d`), // SmartSymbols
		}),
		bans: []ban{
			pipesInCode,
			banned(inlineCode, "&", `&#\w+(?:[^\w;]|$)`, "Python-Markdown would add a semicolon"),
			banned(inlineCode, "#:", `^(?:#!|:{3,})[\w#.+-]*\s`, "InlineHilite would take it for a language"),
		},
	},
}

// configureMkDocs settles, by the plugins that mkdocs.yml names, what must
// otherwise be guessed from each page.
func configureMkDocs(sp *spelling, config string) {
	names := func(plugin string) bool {
		for line := range strings.Lines(config) {
			setting, _, _ := strings.Cut(line, "#")
			if strings.Contains(setting, plugin) {
				return true
			}
		}
		return false
	}
	complete := !names("INHERIT") // or else another file may name more
	if names("macros") || names("markdownextradata") {
		sp.templates = alwaysTemplated
	} else if complete {
		sp.templates = neverTemplated
	}
	if names("superfences") || names("pymdownx.extra") {
		sp.topLevelFences = false
		sp.fenceOptions = !names("use_pygments: false")
	}
	if names("arithmatex") {
		sp.dollarNeedsMath = false
	} else if complete {
		sp.noBackslash += "$"
	}
}

// jekyllSpelling is for kramdown's GFM parser, after Liquid.
var jekyllSpelling = spelling{
	noBackslash:           `%&,/;?@^\`, // two backslashes are a hard break
	valuesTakeNoBackslash: true,
	referencedInValues:    "<>{}|`\\\"",
	autolinks:             webAutolinks,
	templates:             alwaysTemplated,
	rule: escapeRule{
		hazards: slices.Concat(looseEmphasis, looseLinks, kramdownTables.hazards, []hazard{
			parsed("<", `<\S`), tagEnd, smartPunctuation, underlineSigns,
			parsed(">", `>>`), // a guillemet
			tildeRun,
			parsed("$", `\$\$`),
			parsed("^", `(?m)^\^$`), // it ends a block
			parsed("#", `(?m)^#|(?m)#$`),
		}),
		bans: []ban{pipesInCode, tagsInTags},
	},
}

// hugoSpelling is for goldmark with Hugo's defaults and its passthrough extension.
var hugoSpelling = spelling{
	noBackslash:        "[]()", // passthrough takes those for math
	referencedInValues: "{",
	rule: escapeRule{hazards: []hazard{
		tagStart, smartPunctuationOutsideURLs,
		parsed("<>", `<<|>>`), // guillemets
		parsed("'", `'(')`),
		parsed("$", `\$\$`),
		parsed("{#", `\x00\n[{#]`), // front matter in JSON or Org mode
	}},
}

// mdxSpelling is for MDX 3, as Docusaurus, Starlight and Nextra set it up.
var mdxSpelling = spelling{
	closesVoidTags: true,
	autolinks:      noAutolinks,
	altHazards:     []hazard{parsed(":", `:[\pL\pN]`)}, // a directive, which only in text is put back
	rule: escapeRule{
		hazards: []hazard{
			parsed("<", `<\S|(?m)<$`), dollarPair, dollarBeforeMask,
			parsed(":", `(:)[^\s:/][^\s:]*[\[\x01\x02]|(?m)^(:):`), // directives
		},
		bans: []ban{
			banned(indentedCode, "{<", `[{<]`, "MDX does not read indented text as code"),
			banned(headings, "#", `(?:\{#.*\}|\[#.*\])\s*$`, "Docusaurus or Nextra would take it for the heading's id"),
		},
	},
}

// mystSpelling is for MyST-Parser with its optional syntax turned on.
var mystSpelling = spelling{
	altLosesEscapes:    true,
	referencedInValues: "{",
	rule: escapeRule{hazards: []hazard{
		tagStart, dollarPair, dollarBeforeMask, tildeRun, smartPunctuationOutsideURLs,
		parsed("{", `\{`),
		parsed("+", `(?m)^(\+) *\+ *\+`), // a block break
		parsed(":", `(?m)^:`),            // a field list
		parsed("^", `\[\^[^\s\]]+\]`),    // a footnote's mark, even with no footnote
		parsed("(+.!?,", `(?i)(\()(?:c|r|tm)\)|(\+)-|\.(\.+)|[!?]([!?]{3,})|,(,+)`), // replacements
	}},
}

// vitepressSpelling is for markdown-it as VitePress sets it up, and then Vue.
var vitepressSpelling = spelling{
	noBackslash:        "}", // Vue sees the text without its backslashes
	referencedInValues: "<{",
	altLosesEscapes:    true,
	rule: escapeRule{hazards: []hazard{
		tagStart, dollarPair, tildeRun, emojiName,
		parsed(":;=", `(?:[^\pL\pN]|\b[0oO])([:;=])[-'",]*[()/\\|*@$DPOoSsZz][^\pL\pN]`), // emoticons
		parsed("[", `(?im)^(\[)\[toc\]\]`),
		parsed("-<", `\b[8BxX](-)[)D]|(<)[/\\]?3\b`),
		parsed("{", `\{`),
	}},
}

// pandocSpelling is for Pandoc's Markdown, which Quarto and R Markdown use too.
// Pandoc's smart quotes drop the space before a closing one.
var (
	spacedDoubleQuote = parsed(`"`, `"[^"]*[^"\s]"|(")[^"]*\s"`)
	spacedSingleQuote = parsed("'", `\W(')[^']*\s'`)
)

var pandocSpelling = spelling{
	htmlHazards: []hazard{
		smartPunctuation, spacedDoubleQuote, spacedSingleQuote,
		parsed("-+#|:=(.)", `(?m)(?:^|>)[ \t]*(?:([-+#|:=(])|\w+([.)])[\s<])`), // the markers of blocks
	},
	trimsCode:          true,
	referencedInValues: `{\`,
	rule: escapeRule{bans: []ban{
		pipesInCode,
		banned(itemStarts, "[", `^\[[ xX]\](?:\s|$)`, "Pandoc would make a check box of it"),
	}, hazards: slices.Concat(looseEmphasis, looseLinks, []hazard{
		parsed("<", `<\S`), tagEnd, dollarPair, smartPunctuation, underlineSigns,
		parsed(`\{[`, `[\\{\[]`), // TeX, attributes, and links to headings by their text
		parsed("~", `~[^\s~]+~|~~`),
		parsed("^", `\^[^\s^]*\^`),
		spacedDoubleQuote, spacedSingleQuote,
		parsed("%", `\x00\n%`), // a title block
		parsed("|", `(?m)^\|`), // a line block
		parsed("#", `(?m)#$`),
		parsed(":", `(?m)^[Tt]able:`), // a caption
		parsed(".)", `(?m)^\(?(?:\d+|[#A-Za-z]|[ivxlcdm]+|[IVXLCDM]+|@[\w-]*)[.)]\s`), // list markers
	})},
}

// obsidianSpelling follows Obsidian's documentation, since it has no renderer to run.
var obsidianSpelling = spelling{
	rule: escapeRule{
		hazards: []hazard{
			tagStart,
			parsed("#", `\s#[\pL\pN_/-]*[\pL_/-]`), // a tag
			parsed("[", `\^\[`),                    // an inline footnote
			parsed("$", `\$[^\s$](?:[^$]*[^\s$])?\$`),
			preprocessed("%", `<%`).asActive(), // Templater
		},
		bans: []ban{
			banned(inlineCode, "$", `^\$=.*`, "Dataview would run it"),
			banned(languages, "j", `^dataviewjs$`, "Dataview would run the code"),
		},
	},
}
