package main

// A fault is a substitution in one source file, and the target that must catch it.
type fault struct {
	name, target string
	file         string // from the module's root
	old, new     string // old must occur exactly once
}

var faults = []fault{
	{"a handle ignores deleted", "FuzzHandles", "internal/trace/trace.go",
		"!alive && !(e.Reshapes && r.From < r.To)", "!alive && r.From >= r.To"},
	{"a handle overwrites someone else's change", "FuzzHandles", "editor/handle.go",
		"if changed(entry, v.doc) {", "if false {"},
	{"a handle goes where a diff maps it", "FuzzHandles", "editor/handle.go",
		"if tx.guessed && len(effects) > 0 {", "if tx.guessed && !alive {"},
	{"content is parsed before it is sanitized", "FuzzSanitizer", "sanitize/sanitize.go",
		"return p.sanitize(s, len(s), nil)", "return Content{html: s, size: len(s), set: true}"},
	{"script URLs count as safe", "FuzzSanitizer", "internal/weburl/weburl.go",
		`"ftp", "ftps"}`, `"ftp", "ftps", "javascript"}`},
	{"an inverse forgets that its slice is open", "FuzzSteps", "transform/step_replace.go",
		"To: s.From + s.Slice.Size(), Slice: old}", "To: s.From + s.Slice.Content.Size(), Slice: old}"},
	{"a run is split into two undo events", "FuzzTools", "editor/history.go",
		`return h.running && origin.Agent != ""`, `return h.running && origin.Agent != "" && len(h.done.events[len(h.done.events)-1].inverses) < 2`},
	{"a dry run writes", "FuzzTools", "editor/write.go",
		"req.DryRun || !tx.Changed()", "!tx.Changed()"},
	{"the HTML saver drops the last line end", "FuzzFiles", "doc/htmldoc/internal/page/source.go",
		"[]byte(join(s.src, pieces))", `[]byte(strings.TrimSuffix(join(s.src, pieces), "\n"))`},
	{"the Markdown saver checks its text, and returns the old one", "FuzzFiles", "doc/markdown/markdown.go",
		"return again, w.respelled || try > 0, s.checkBans(again, s.receivedIn(cur))", "return s.tree, true, nil"},
	{"Markdown text that starts a block is not escaped", "FuzzMarkdown", "doc/markdown/lines.go",
		"changed = s.repairLine(start) || changed", "changed = false"},
	{"a reparse overlooks a new link definition", "FuzzReparse", "doc/markdown/reparse.go",
		" || !now.tellsAs(was)", ""},
	{"the filter on a file's bytes overlooks a link's address", "FuzzPrefilter", "internal/prefilter/prefilter.go",
		`']': ")",`, ""},
	{"the filter on a file's bytes decodes no escape", "FuzzPrefilter", "internal/prefilter/automaton.go",
		"a.read(now, meant)", "a.read(now, meant[:0])"},
	{"JSON is written with a raw line end", "FuzzDocJSON", "doc/encode.go",
		"b = append(b, `\\n`...)", "b = append(b, '\\n')"},
	{"a mark step skips the schema's check", "FuzzSchema", "transform/step_mark.go",
		"err == nil && d.Valid() && !after.Valid()", "false"},
	{"an inverse puts back nothing", "FuzzStepJSON", "transform/step_replace.go",
		"To: s.From + s.Slice.Size(), Slice: old}", "To: s.From + s.Slice.Size(), Slice: doc.Slice{Content: old.Content.Range(0, 0)}}"},
	{"HTML is written with a raw ampersand", "FuzzHTML", "internal/htmlx/serialize.go",
		`entity = "&amp;"`, `entity = "&"`},
	{"an edit in a box drops the blank lines at its start", "FuzzDialects", "doc/markdown/container.go",
		"w.copyLines(b, b.fences.headLast+1, old[0].first)", ""},
	{"Markdown that is written back loses a line's indentation", "FuzzWritten", "doc/markdown/verbatim.go",
		"start, w.text[start:w.end(b.first+done)], false)", "start, trimIndent(w.text[start:w.end(b.first+done)]), false)"},
	{"a field takes markup", "FuzzFields", "internal/fields/rules.go",
		"found = cmp.Or(markup.FindString(value), hiddenMarkup.FindString(value))", ""},
	{"every key of front matter counts as descriptive", "FuzzFields", "internal/fields/rules.go",
		"return isDescriptive(key) || slices", "return true || slices"},
	{"a transaction that a crash interrupts is not completed", "FuzzFolder", "internal/safefile/journal.go",
		"made := !s.pending()", "made := true"},
	{"a lost answer is taken for a lost race", "FuzzStore", "editor/replica.go",
		"case first.ID != id:", "default:"},
}
