package prefilter

import (
	"strings"
	"sync/atomic"
	"unicode/utf8"
)

// states has bit i set if a reading has just seen the first i letters of a key.
type states uint64

const (
	start     states = 1 // which always holds, since a match can begin anywhere
	allStates        = ^states(0)
	maxKey           = 63
)

// An automaton looks for one key.
type automaton struct {
	key   []rune
	last  states
	rules rules
	// wide has the result of placesOf for the characters beyond ASCII that files have had, by their two bytes.
	wide [256]atomic.Pointer[[256]atomic.Pointer[[]states]]
}

// rules say what each byte does to the states.
type rules struct {
	shifts  [256]states // those that it can lead to, as a letter
	keeps   [256]states // all, if it is no letter
	revives [256]states // the start, and those that have entered a gap which it can close
	stops   [256]states // those in which it needs a closer look
}

// shiftOut is the byte by which ISO-2022-JP, which looks like ASCII, changes its alphabet.
const shiftOut = 0x1B

func newAutomaton(key []rune) *automaton {
	a := &automaton{key: key, last: 1 << len(key)}
	r := &a.rules
	for c := range rune(256) {
		r.keeps[c], r.revives[c], r.stops[c] = allStates, start, a.last
		switch {
		case c >= utf8.RuneSelf, c == shiftOut, strings.ContainsRune(escapeStarts, c):
			r.stops[c] = allStates
		case gaps[c] != "":
			r.stops[c] = allStates &^ start
		case isAlnum(byte(c)):
			r.shifts[c], r.keeps[c] = a.placesOf(c)[0], 0
		}
	}
	return a
}

// placesOf returns, for each letter in r, the states that it can lead to.
func (a *automaton) placesOf(r rune) (list []states) {
	for _, letter := range letters(string(r)) {
		var places states
		for i, own := range a.key {
			if own == letter {
				places |= 1 << (i + 1)
			}
		}
		list = append(list, places)
	}
	return list
}

// scan reports whether some reading of data has the key. If none has, it also tells
// whether data can be taken for UTF-8.
func (a *automaton) scan(data []byte) (found, isUTF8 bool) {
	rules, now, isUTF8 := a.rules, start, true
	known := references{}
	for len(data) > 0 && now&a.last == 0 {
		c := data[0]
		if now&rules.stops[c] == 0 {
			now, data = rules.follow(now, data)
			continue
		}
		r, size := utf8.DecodeRune(data)
		switch {
		case r == shiftOut, r == utf8.RuneError && size == 1:
			isUTF8 = false
		case r >= utf8.RuneSelf:
			now = a.readWide(now, r)
		case gaps[c] != "": // the bracket is then read by the rules, as it may also close a gap
			rules.enterGap(now, c)
			size = 0
		default:
			var meant string
			meant, size = known.unescape(data)
			now |= a.read(now, string(data[:size])) | a.read(now, meant)
		}
		data = data[size:]
	}
	return now&a.last != 0, isUTF8
}

// follow reads data up to the first byte that needs a closer look. Nearly all time is spent here.
func (r *rules) follow(now states, data []byte) (_ states, rest []byte) {
	for i, c := range data {
		if now&r.stops[c] != 0 {
			return now, data[i:]
		}
		now = now<<1&r.shifts[c] | (now&r.keeps[c] | r.revives[c])
	}
	return now, nil
}

// enterGap has the states come back at each later byte that can close a gap which opener opens.
func (r *rules) enterGap(now states, opener byte) {
	for _, closer := range []byte(gaps[opener]) {
		r.revives[closer] |= now
	}
	r.stops[opener] &^= now
}

// read returns the states after text that is no markup. The last state, once reached, stays.
func (a *automaton) read(now states, text string) states {
	for _, r := range text {
		if r < utf8.RuneSelf {
			now = now<<1&a.rules.shifts[r] | now&(a.rules.keeps[r]|a.last) | start
		} else {
			now = a.readWide(now, r)
		}
	}
	return now
}

// readWide is read for one character beyond ASCII.
func (a *automaton) readWide(now states, r rune) states {
	for _, places := range a.knownPlacesOf(r) {
		now = now<<1&places | now&a.last | start
	}
	return now
}

// knownPlacesOf is placesOf, worked out once for each of the common characters.
func (a *automaton) knownPlacesOf(r rune) []states {
	if int(r>>8) >= len(a.wide) {
		return a.placesOf(r)
	}
	block := &a.wide[r>>8]
	if block.Load() == nil {
		block.Store(new([256]atomic.Pointer[[]states]))
	}
	known := &block.Load()[byte(r)]
	if known.Load() == nil {
		known.Store(new(a.placesOf(r)))
	}
	return *known.Load()
}
