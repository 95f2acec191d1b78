package shrink

import (
	"slices"
	"strings"
)

const (
	opBlock     = 0x02
	opLoop      = 0x03
	opIf        = 0x04
	opEnd       = 0x0b
	opBr        = 0x0c
	opBrIf      = 0x0d
	opBrTable   = 0x0e
	opReturn    = 0x0f
	opCall      = 0x10
	opLocalGet  = 0x20
	opLocalSet  = 0x21
	opLocalTee  = 0x22
	opLoad      = 0x28 // the first of the loads
	opStore     = 0x36 // the first of the stores, which follow them
	opLastStore = 0x3e
	opI32Const  = 0x41
	opI64Const  = 0x42

	typeI32  = 0x7f
	noResult = 0x40 // the type of a block
)

// An instr is one instruction. Branches name their targets, not their depths.
type instr struct {
	op      byte
	arg     int      // a constant, an index, or the offset of a load or store
	raw     []byte   // the whole of it, unless it is a branch
	block   *block   // that it opens or ends
	targets []*block // of a branch
}

// A block is a block, loop or if, or the function's body.
type block struct {
	start, end int // indexes of instructions, as decoded
	depth      int // as encoded
}

// A function is an entry of the code section.
type function struct {
	index, typ int
	locals     []byte
	code       []byte
	shape      []byte // the opcodes of code
}

// read sets the locals and the code of f.
func (f *function) read(body []byte) {
	r := reader{rest: body}
	for n := r.uint(); n > 0 && !r.bad; n-- {
		r.uint()
		r.byte()
	}
	f.locals, f.code = slices.Clip(body[:len(body)-len(r.rest)]), r.rest
}

// rewrite replaces the instructions of f, and reports whether it could read them.
func (f *function) rewrite(change func([]instr) []instr) bool {
	r := reader{rest: f.code}
	code := decode(&r)
	if r.bad {
		return false
	}
	code = change(code)
	f.code, f.shape = encode(code), make([]byte, len(code))
	for i, in := range code {
		f.shape[i] = in.op
	}
	return true
}

// op returns an instruction that has one number.
func op(code byte, arg int) instr {
	if code == opI32Const || code == opI64Const {
		return instr{op: code, arg: arg, raw: appendInt([]byte{code}, arg)}
	}
	return instr{op: code, arg: arg, raw: appendUint([]byte{code}, arg)}
}

// decode reads instructions. One that Go does not use makes r bad.
func decode(r *reader) (code []instr) {
	code = make([]instr, 0, len(r.rest)/2)
	open := []*block{{start: -1}}
	for len(open) > 0 && !r.bad {
		from := r.rest
		in := instr{op: r.byte()}
		switch op := in.op; {
		case op == opBlock, op == opLoop, op == opIf:
			r.int()
			in.block = &block{start: len(code)}
			open = append(open, in.block)
		case op == opEnd:
			in.block, open = open[len(open)-1], open[:len(open)-1]
			in.block.end = len(code)
		case op == opBr, op == opBrIf, op == opBrTable:
			n := 1
			if op == opBrTable {
				n += r.uint()
			}
			for ; n > 0 && !r.bad; n-- {
				depth := r.uint()
				if r.bad = r.bad || depth < 0 || depth >= len(open); !r.bad {
					in.targets = append(in.targets, open[len(open)-1-depth])
				}
			}
		case op == opI32Const, op == opI64Const:
			in.arg = r.int()
		case op == opCall, op >= opLocalGet && op <= 0x24, op == 0x3f, op == 0x40: // call, variables, memory's size
			in.arg = r.uint()
		case op == 0x11, op >= opLoad && op <= opLastStore: // with call_indirect
			r.uint()
			in.arg = r.uint()
		case op == 0x43, op == 0x44: // f32.const and f64.const
			r.take(4 << (op - 0x43))
		case op == 0xfc:
			switch sub := r.uint(); {
			case sub == 10, sub == 11: // memory.copy and memory.fill
				r.take(12 - sub)
			case sub > 7: // not a conversion
				r.bad = true
			}
		case op > 0x01 && op != 0x05 && op != opReturn && op != 0x1a && op != 0x1b && (op < 0x45 || op > 0xc4):
			r.bad = true
		}
		in.raw = from[:len(from)-len(r.rest)]
		code = append(code, in)
	}
	r.bad = r.bad || len(r.rest) > 0
	return code
}

func encode(code []instr) (out []byte) {
	depth := 0
	for _, in := range code {
		switch in.op {
		case opBlock, opLoop, opIf:
			depth++
			in.block.depth = depth
		case opEnd:
			depth--
		}
		if in.targets == nil {
			out = append(out, in.raw...)
			continue
		}
		if out = append(out, in.op); in.op == opBrTable {
			out = appendUint(out, len(in.targets)-1)
		}
		for _, b := range in.targets {
			out = appendUint(out, depth-b.depth)
		}
	}
	return out
}

// starts reports whether code starts with instructions that have these opcodes.
func starts(code []instr, ops ...byte) bool {
	return len(code) >= len(ops) && slices.EqualFunc(code[:len(ops)], ops, func(in instr, op byte) bool { return in.op == op })
}

// spells reports whether code starts with exactly the bytes of text, and how many
// instructions those are.
func spells(code []instr, text string) (n int, ok bool) {
	for ; text != ""; n++ {
		if n == len(code) || code[n].targets != nil || !strings.HasPrefix(text, string(code[n].raw)) {
			return 0, false
		}
		text = text[len(code[n].raw):]
	}
	return n, true
}
