package shrink

import (
	"bytes"
	"encoding/binary"
)

const (
	// minGap is the shortest run of zeros that is left out of the data. The linker
	// leaves out much shorter ones, and the offsets of its segments do not compress.
	minGap = 64
	// maxData bounds the memory that segments are rewritten for.
	maxData = 1 << 28
)

// data strips the data, and writes it as fewer segments. Memory starts as zeros.
func data(section []byte) []byte {
	var memory []byte
	r := reader{rest: section}
	for n := r.uint(); n > 0; n-- {
		flags, constant, offset, last, data := r.uint(), r.byte(), r.int(), r.byte(), r.vector()
		if r.bad || flags != 0 || constant != opI32Const || last != opEnd || offset < 0 || offset > maxData {
			return section
		}
		memory = append(memory, make([]byte, max(offset+len(data)-len(memory), 0))...)
		copy(memory[offset:], data)
	}
	strip(memory)
	var out []byte
	n := 0
	for rest := bytes.TrimLeft(memory, "\x00"); len(rest) > 0; n++ {
		data, after, _ := bytes.Cut(rest, make([]byte, minGap))
		out = appendVector(append(appendInt(append(out, 0, opI32Const), len(memory)-len(rest)), opEnd), data)
		rest = bytes.TrimLeft(after, "\x00")
	}
	return append(appendUint(nil, n), out...)
}

// The layout of the runtime's table of functions, as in runtime/symtab.go. The
// layout can change while its first bytes stay.
const (
	tableMagic = "\xf1\xff\xff\xff\x00\x00\x01\x08"
	tableSize  = 72 // of the header

	// Offsets in the record of a function, whose fields have four bytes each.
	funcName, funcSP, funcFile, funcLine, funcTableCount, funcUnit, funcStartLine, funcTables = 4, 16, 20, 24, 28, 32, 36, 44
	funcDataCount                                                                             = 43 // one byte; the data follow the tables

	// Indexes among a function's tables, and among its data.
	unsafePoints, liveArgs = 0, 3
	argInfo, liveArgInfo   = 5, 6
)

// anonymous is the name of each stripped function. To report a method call on a
// nil pointer, the runtime needs one of this form.
const anonymous = "?.(*?).?"

// strip clears what only a stack trace reads: files, lines, the layout of
// arguments, and the names of functions. Those of runtime and reflect stay,
// because the runtime looks for some of them. It also clears the points at which a
// signal must not preempt a goroutine, since WebAssembly has no signals.
func strip(memory []byte) {
	at := bytes.Index(memory, []byte(tableMagic))
	if at < 0 || bytes.Count(memory, []byte(tableMagic)) > 1 || at+tableSize > len(memory) {
		return
	}
	table := memory[at:]
	word := func(i int) int { return int(binary.LittleEndian.Uint64(table[8*i:])) }
	field := func(b []byte, offset int) int { return int(binary.LittleEndian.Uint32(b[offset:])) }
	count, names, values, funcs := word(1), table[word(4):word(5)], table[word(7):word(8)], table[word(8):]
	clear(table[word(5):word(7)]) // the names of files

	// Functions share tables of values, so those that stay are copied to a clean slate.
	kept := make([]byte, len(values))
	keep := func(offset int) {
		if offset > 0 {
			copy(kept[offset:], valueTable(values[offset:]))
		}
	}
	unnamed := 0 // the offset of anonymous, once it has a place
	for i := range count {
		f := funcs[field(funcs, 8*i+4):]
		keep(field(f, funcSP))
		tables := field(f, funcTableCount)
		for k := range tables {
			if k == unsafePoints || k == liveArgs {
				clear(f[funcTables+4*k:][:4])
			}
			keep(field(f, funcTables+4*k))
		}
		for k := argInfo; k <= liveArgInfo && k < int(f[funcDataCount]); k++ {
			copy(f[funcTables+4*(tables+k):], "\xff\xff\xff\xff")
		}
		for _, offset := range [...]int{funcFile, funcLine, funcUnit, funcStartLine} {
			clear(f[offset : offset+4])
		}
		name, _, _ := bytes.Cut(names[field(f, funcName):], []byte{0})
		if len(name) < len(anonymous) || bytes.Contains(name, []byte("runtime")) || bytes.HasPrefix(name, []byte("reflect.")) {
			continue
		}
		if clear(name); unnamed == 0 {
			unnamed = field(f, funcName)
			copy(name, anonymous)
		}
		binary.LittleEndian.PutUint32(f[funcName:], uint32(unnamed))
	}
	copy(values, kept)
	coarsenIndex(memory, count)
}

// coarsenIndex rounds down the entries of the index in which the runtime looks up a
// function by its address. An entry only says where to start a search forward, and
// runs of equal ones compress to little. The index is known by its whole content,
// apart from its ends.
func coarsenIndex(memory []byte, functions int) {
	const bucketSize, buckets, step = 20, 16, 32 // the linker gives each function 16 buckets
	index := func(step int) (b []byte) {
		for i := 1; i < functions-2; i++ {
			var bucket [bucketSize]byte
			binary.LittleEndian.PutUint32(bucket[:], uint32(i-i%step))
			b = append(b, bytes.Repeat(bucket[:], buckets)...)
		}
		return b
	}
	if at := bytes.Index(memory, index(1)); at >= 0 {
		copy(memory[at:], index(step))
	}
}

// valueTable returns the table at the start of b: pairs of numbers, up to a zero
// in the first place of any pair but the first.
func valueTable(b []byte) []byte {
	r := reader{rest: b}
	for first := true; r.uint() != 0 || first; first = false {
		r.uint()
	}
	return b[:len(b)-len(r.rest)]
}
