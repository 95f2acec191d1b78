package shrink

import "encoding/binary"

// A reader takes values off a byte string. Past its end it is bad, and gives zeros.
type reader struct {
	rest []byte
	bad  bool
}

func (r *reader) take(n int) (b []byte) {
	if r.bad = r.bad || n < 0 || n > len(r.rest); !r.bad {
		b, r.rest = r.rest[:n], r.rest[n:]
	}
	return b
}

func (r *reader) byte() byte {
	if b := r.take(1); b != nil {
		return b[0]
	}
	return 0
}

// leb reads a LEB128 number, and says how many bits it had.
func (r *reader) leb() (v int64, bits int) {
	for more := true; more; bits += 7 {
		b := r.byte()
		v, more = v|int64(b&0x7f)<<bits, b >= 0x80
	}
	return v, bits
}

func (r *reader) uint() int {
	v, _ := r.leb()
	return int(v)
}

func (r *reader) int() int {
	v, bits := r.leb()
	spare := max(64-bits, 0)
	return int(v << spare >> spare)
}

func (r *reader) vector() []byte { return r.take(r.uint()) }

func appendVector(out, b []byte) []byte {
	return append(appendUint(out, len(b)), b...)
}

func appendInt(out []byte, v int) []byte {
	for ; v < -64 || v >= 64; v >>= 7 {
		out = append(out, byte(v)|0x80)
	}
	return append(out, byte(v)&0x7f)
}

// appendEntry returns a section that is a list, with one more entry, and the index of that.
func appendEntry(section, entry []byte) ([]byte, int) {
	r := reader{rest: section}
	n := r.uint()
	return append(append(appendUint(nil, n+1), r.rest...), entry...), n
}

func appendUint(out []byte, v int) []byte { return binary.AppendUvarint(out, uint64(v)) }
