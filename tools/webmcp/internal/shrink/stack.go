package shrink

import (
	"bytes"
	"slices"
)

// Go keeps its stack in memory, with the stack pointer in global 0 and a copy in
// local 1. These are the instructions around a call, as the compiler writes them:
//
//	beforeAddress  i64.const ADDRESS  afterAddress  call F  afterCall
const (
	beforeAddress = "\x20\x01\x41\x08\x6b\x22\x01\x24\x00\x20\x01" // sp -= 8; sp
	afterAddress  = "\x37\x03\x00\x41\x00"                         // store; 0, which is F's argument
	afterCall     = "\x23\x00\x21\x01"                             // read sp again
)

// push(sp, high, low i32) i32 does the same for the address high<<16 + low.
const (
	pushType = "\x60\x03\x7f\x7f\x7f\x01\x7f"
	pushBody = "\x00" + "\x20\x00\x41\x08\x6b\x22\x00\x24\x00\x20\x00" + "\x20\x01\xad\x42\x10\x86\x20\x02\xad\x7c" + afterAddress + "\x0b"
)

// sharePushes has push store the return address of each call in f, whose one
// parameter is local 0. Its addresses differ only in their low 16 bits, so the
// rest goes into a new local once, and calls read alike in all functions.
func (f *function) sharePushes(code []instr, push int) []instr {
	const high = 2 // the new local
	rest, ok := bytes.CutPrefix(f.locals[1:], []byte{1, typeI32})
	if !ok || f.locals[0] >= 0x80 {
		return code
	}
	out := make([]instr, 0, len(code))
	base := 0
	for i := 0; i < len(code); i++ {
		in := code[i]
		if address, call, ok := callAt(code[i:]); ok && (base == 0 || address>>16 == base) {
			base, i = address>>16, i+call
			out = append(out, op(opLocalGet, 1), op(opLocalGet, high), op(opI32Const, address&0xffff), op(opCall, push))
			in = code[i]
		} else if in.op >= opLocalGet && in.op <= opLocalTee && in.arg >= high {
			in = op(in.op, in.arg+1)
		}
		out = append(out, in)
	}
	if base == 0 {
		return code
	}
	f.locals = append([]byte{f.locals[0], 2, typeI32}, rest...)
	return slices.Insert(out, 0, op(opI32Const, base), op(opLocalSet, high))
}

// callAt returns the return address of the call that code starts with, and the
// index of the instruction that makes it.
func callAt(code []instr) (address, call int, ok bool) {
	i, ok := spells(code, beforeAddress)
	if !ok || !starts(code[i:], opI64Const) {
		return 0, 0, false
	}
	n, ok := spells(code[i+1:], afterAddress)
	if call = i + 1 + n; !ok || !starts(code[call:], opCall) {
		return 0, 0, false
	}
	_, ok = spells(code[call+1:], afterCall)
	return code[i].arg, call, ok && code[i].arg > 0xffff
}

// foldOffsets turns a load or store at sp+k, worked out in 64 bits, into one at sp
// with the offset k.
func foldOffsets(code []instr) []instr {
	const extend, add, wrap = 0xad, 0x7c, 0xa7
	out := make([]instr, 0, len(code))
	for i := 0; i < len(code); i++ {
		out = append(out, code[i])
		if !starts(code[i:], opLocalGet, extend, opI64Const, add, wrap) || code[i].arg != 1 || code[i+2].arg < 0 {
			continue
		}
		rest := code[i+5:]
		if n, ok := accessAt(rest); ok {
			access := rest[n]
			access.arg += code[i+2].arg
			access.raw = appendUint(access.raw[:2:2], access.arg)
			out, i = append(append(out, rest[:n]...), access), i+5+n
		}
	}
	return out
}

// accessAt returns the index of the load or store that takes its address from just
// before code, if only a simple value comes between.
func accessAt(code []instr) (int, bool) {
	is := func(i int, from, to byte) bool { return i < len(code) && code[i].op >= from && code[i].op <= to }
	if is(0, opLoad, opStore-1) {
		return 0, true
	}
	n := 1
	if is(n, opLoad, opStore-1) {
		n++
	}
	return n, (starts(code, opLocalGet) || starts(code, opI64Const)) && is(n, opStore, opLastStore)
}
