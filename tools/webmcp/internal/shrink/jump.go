package shrink

import "slices"

// WebAssembly has no goto and cannot switch stacks, so Go compiles a function to
//
//	block                        left when the goroutine must yield
//	  loop
//	    block … block            one for each basic block
//	      local.get 0  br_table
//	    end  code … end  code
//	  end
//	end
//	i32.const 1
//
// A jump sets local 0 and goes round the loop, and each call is followed by a
// branch out of the first block. The depths of those branches differ each time,
// which is what compresses badly. Here a jump forward becomes one branch, or none,
// and a branch out becomes a return, which reads the same everywhere.

// plain reports whether b is opened by op, and takes and leaves no values.
func plain(code []instr, b *block, op byte) bool {
	return b.start >= 0 && code[b.start].op == op && code[b.start].raw[1] == noResult
}

// dispatch returns the loop that does nothing before it branches on local 0, and
// the targets of that branch, provided that nothing else reads local 0.
func dispatch(code []instr) (loop *block, table []*block) {
	at := -1
	for i, in := range code {
		switch {
		case in.op != opLocalGet || in.arg != 0:
		case i >= 2 && starts(code[i-2:], opLocalSet, opI32Const) && code[i-2].arg == 0: // scratch for an indirect call
		case at < 0 && starts(code[i+1:], opBrTable):
			at = i
		default:
			return nil, nil
		}
	}
	i := at - 1
	for i >= 0 && code[i].op == opBlock && plain(code, code[i].block, opBlock) {
		i--
	}
	// If it is the first loop, no other leads back to the branch.
	if i < 0 || i != slices.IndexFunc(code, func(in instr) bool { return in.op == opLoop }) || !plain(code, code[i].block, opLoop) {
		return nil, nil
	}
	return code[i].block, code[at+1].targets
}

func simplifyJumps(code []instr) []instr {
	loop, table := dispatch(code)
	out := make([]instr, 0, len(code))
	for i := 0; i < len(code); i++ {
		in := code[i]
		if starts(code[i:], opI32Const, opLocalSet, opBr) && code[i+1].arg == 0 && code[i+2].targets[0] == loop && in.arg >= 0 && in.arg < len(table) {
			if to := table[in.arg]; to.start > loop.start && to.end > i {
				in, i = instr{op: opBr, targets: []*block{to}}, i+2
			}
		}
		switch n := len(out); {
		case in.op == opBr && n > 0 && out[n-1].op == opIf && out[n-1].block.end == i+1 && out[n-1].block != in.targets[0] &&
			plain(code, out[n-1].block, opIf) && (in.targets[0] == loop || plain(code, in.targets[0], opBlock)):
			out[n-1], i = instr{op: opBrIf, targets: in.targets}, i+1
		case in.op == opBrIf && plain(code, in.targets[0], opBlock) && in.targets[0].end == len(code)-3 && code[len(code)-2].op == opI32Const:
			b := &block{}
			out = append(out, instr{op: opIf, raw: []byte{opIf, noResult}, block: b}, code[len(code)-2],
				instr{op: opReturn, raw: []byte{opReturn}}, instr{op: opEnd, raw: []byte{opEnd}, block: b})
		default:
			out = append(out, in)
		}
	}
	return out
}
