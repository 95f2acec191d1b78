// Package shrink makes the WebAssembly that Go's linker writes about a fifth
// smaller once it is compressed, with no other tool than Go.
//
// The program does what it did, except that its stack traces have no names and no
// lines. That rests on how one release of Go lays out its code and its tables, so
// the output of any other is refused.
package shrink

import (
	"bytes"
	"errors"
	"fmt"
	"go/version"
	"slices"
)

const header = "\x00asm\x01\x00\x00\x00"

// The ids of sections.
const (
	customSection   = 0
	typeSection     = 1
	importSection   = 2
	functionSection = 3
	tableSection    = 4
	memorySection   = 5
	globalSection   = 6
	exportSection   = 7
	elementSection  = 9
	codeSection     = 10
	dataSection     = 11
)

// sections are those that the linker writes, in order. Any other might name a
// function by its index, which changes here.
var sections = []byte{
	typeSection, importSection, functionSection, tableSection, memorySection, globalSection,
	exportSection, elementSection, codeSection, dataSection, customSection,
}

// release is the Go release whose output this package knows. Before naming another,
// compare data.go with its runtime/symtab.go and internal/abi/symtab.go, and jump.go
// and stack.go with its cmd/internal/obj/wasm.
const release = "go1.26"

var (
	// ErrMalformed reports input that is not what Go's linker writes.
	ErrMalformed = errors.New("not a Go program in WebAssembly")
	// ErrRelease reports a program that another release of Go compiled.
	ErrRelease = errors.New("only the output of " + release + " can be shrunk")
)

// goFunction is the type of a function that was written in Go, i32 to i32. The
// linker makes it the first.
const goFunction = "\x60\x01\x7f\x01\x7f"

// Module returns wasm, smaller. That must be what Go's linker writes with -s and
// no build ID, and is left as it is. The result cannot be shrunk again.
func Module(wasm []byte) ([]byte, error) {
	type section struct {
		id   byte
		body []byte
	}
	var all []*section
	byID := map[byte]*section{}
	rest, ok := bytes.CutPrefix(wasm, []byte(header))
	r := reader{rest, !ok}
	for len(r.rest) > 0 && !r.bad {
		s := &section{r.byte(), r.vector()}
		all, byID[s.id] = append(all, s), s
	}
	if r.bad || byID[customSection] == nil {
		return nil, ErrMalformed
	}
	if v := compiler(byID[customSection].body); v != "" && version.Lang(v) != release {
		return nil, fmt.Errorf("%w, not that of %s", ErrRelease, v)
	} else if v == "" || !slices.EqualFunc(all, sections, func(s *section, id byte) bool { return s.id == id }) {
		return nil, ErrMalformed
	}
	types := byID[typeSection]
	imports := (&reader{rest: byID[importSection].body}).uint() // Go imports only functions
	funcs, ok := readFunctions(imports, byID[functionSection].body, byID[codeSection].body)
	if !ok || len(types.body) == 0 || !bytes.HasPrefix(types.body[1:], []byte(goFunction)) {
		return nil, ErrMalformed
	}

	push := &function{index: imports + len(funcs)}
	push.read([]byte(pushBody))
	types.body, push.typ = appendEntry(types.body, []byte(pushType))
	for _, f := range funcs {
		ok = ok && f.rewrite(func(code []instr) []instr {
			if f.typ != 0 {
				return code
			}
			return f.sharePushes(foldOffsets(simplifyJumps(code)), push.index)
		})
	}
	// Functions of one shape, such as the instances of a generic one, go side by
	// side, where the compressor can see that.
	slices.SortStableFunc(funcs, func(f, g *function) int { return bytes.Compare(f.shape, g.shape) })
	funcs = slices.Insert(funcs, 0, push)

	moved := map[int]int{}
	for i, f := range funcs {
		moved[f.index] = imports + i
	}
	renumber := func(index int) int {
		if index < imports {
			return index
		}
		return moved[index]
	}
	byID[functionSection].body, byID[codeSection].body = writeFunctions(funcs, renumber)
	exports, elements := byID[exportSection], byID[elementSection]
	if !ok || !renumberExports(&exports.body, renumber) || !renumberElements(&elements.body, renumber) {
		return nil, ErrMalformed
	}
	byID[dataSection].body = data(byID[dataSection].body)

	out := []byte(header)
	for _, s := range all[:len(all)-1] { // the last says that it is as Go wrote it
		out = appendVector(append(out, s.id), s.body)
	}
	return out, nil
}

// compiler returns the version of Go that a "producers" section names, or "".
func compiler(section []byte) string {
	rest, ok := bytes.CutPrefix(section, []byte("\x09producers\x02\x08language\x01\x02Go"))
	return string((&reader{rest, !ok}).vector())
}

func readFunctions(first int, types, bodies []byte) (funcs []*function, ok bool) {
	t, b := reader{rest: types}, reader{rest: bodies}
	n := t.uint()
	if b.uint() != n {
		return nil, false
	}
	for i := range n {
		f := &function{index: first + i, typ: t.uint()}
		if f.read(b.vector()); b.bad || len(f.locals) == 0 {
			return nil, false
		}
		funcs = append(funcs, f)
	}
	return funcs, !t.bad
}

func writeFunctions(funcs []*function, renumber func(int) int) (types, bodies []byte) {
	types, bodies = appendUint(nil, len(funcs)), appendUint(nil, len(funcs))
	for _, f := range funcs {
		f.rewrite(func(code []instr) []instr {
			for i, in := range code {
				if in.op == opCall {
					code[i] = op(opCall, renumber(in.arg))
				}
			}
			return code
		})
		types, bodies = appendUint(types, f.typ), appendVector(bodies, slices.Concat(f.locals, f.code))
	}
	return types, bodies
}

func renumberExports(section *[]byte, renumber func(int) int) (ok bool) {
	r := reader{rest: *section}
	n := r.uint()
	*section = appendUint(nil, n)
	for ; n > 0 && !r.bad; n-- {
		name, kind, index := r.vector(), r.byte(), r.uint()
		if kind == 0 {
			index = renumber(index)
		}
		*section = appendUint(append(appendVector(*section, name), kind), index)
	}
	return !r.bad
}

// renumberElements rewrites the table through which Go makes indirect calls. A
// function's place in it, which is part of its addresses, stays.
func renumberElements(section *[]byte, renumber func(int) int) (ok bool) {
	r := reader{rest: *section}
	segments, flags, constant, _, last, n := r.uint(), r.uint(), r.byte(), r.int(), r.byte(), r.uint()
	*section = slices.Clone((*section)[:len(*section)-len(r.rest)])
	for ; n > 0 && !r.bad; n-- {
		*section = appendUint(*section, renumber(r.uint()))
	}
	return !r.bad && segments == 1 && flags == 0 && constant == opI32Const && last == opEnd
}
