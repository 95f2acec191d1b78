// Package shrink makes the WebAssembly that Go's linker writes about a quarter
// smaller once it is compressed, with no other tool than Go.
//
// The program does what it did, except that its stack traces have no names and no
// lines. What does not have the expected shape is left as it is.
package shrink

import (
	"bytes"
	"encoding/binary"
	"errors"
)

const header = "\x00asm\x01\x00\x00\x00"

// The ids of sections.
const (
	typeSection     = 1
	importSection   = 2
	functionSection = 3
	codeSection     = 10
	dataSection     = 11
)

// ErrMalformed reports input that is not a Go program in WebAssembly.
var ErrMalformed = errors.New("not a Go program in WebAssembly")

// Module returns wasm, smaller. That must be the output of Go's linker.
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
	types, imports, funcs, code, memory := byID[typeSection], byID[importSection], byID[functionSection], byID[codeSection], byID[dataSection]
	if r.bad || types == nil || imports == nil || funcs == nil || code == nil || memory == nil {
		return nil, ErrMalformed
	}

	params := paramCounts(types.body, funcs.body)
	push := (&reader{rest: imports.body}).uint() + len(params) // Go imports only functions
	r = reader{rest: code.body}
	code.body = binary.AppendUvarint(nil, uint64(r.uint()))
	for _, n := range params {
		code.body = appendVector(code.body, function(r.vector(), n, push))
	}
	if r.bad || len(r.rest) > 0 {
		return nil, ErrMalformed
	}
	var typ int
	types.body, typ = appendEntry(types.body, []byte(pushType))
	funcs.body, _ = appendEntry(funcs.body, binary.AppendUvarint(nil, uint64(typ)))
	code.body, _ = appendEntry(code.body, appendVector(nil, []byte(pushBody)))
	memory.body = data(memory.body)

	out := []byte(header)
	for _, s := range all {
		out = appendVector(append(out, s.id), s.body)
	}
	return out, nil
}

// paramCounts returns how many parameters each function has.
func paramCounts(types, funcs []byte) (counts []int) {
	byType := map[int]int{}
	r := reader{rest: types}
	for i, n := 0, r.uint(); i < n && !r.bad; i++ {
		r.byte()
		byType[i] = len(r.vector())
		r.vector()
	}
	r = reader{rest: funcs}
	for n := r.uint(); n > 0 && !r.bad; n-- {
		counts = append(counts, byType[r.uint()])
	}
	return counts
}
