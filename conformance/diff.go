package conformance

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// The bounds that keep a diff short.
const (
	maxPlaces    = 4   // places that differ
	maxLineChars = 200 // characters of one value
	contextChars = 40  // equal characters on each side of a difference
)

// diff describes where two JSON values differ. Each place has its path and
// both values, as JSON:
//
//	matches[0].context
//	- "red green"
//	+ "red blue"
//
// Two strings, such as an editor's HTML, are shown without quotes.
func diff(want, got json.RawMessage) string {
	if isString(want) && isString(got) {
		return contrast(unquote(want), unquote(got))
	}
	places := differences("", want, got)
	if len(places) > maxPlaces {
		rest := fmt.Sprintf("and %d more", len(places)-maxPlaces)
		places = append(places[:maxPlaces], rest)
	}
	return strings.Join(places, "\n")
}

func isString(raw json.RawMessage) bool { return len(raw) > 0 && raw[0] == '"' }

// differences describes the innermost places below path at which the values
// differ. A nil value is an absent one.
func differences(path string, want, got json.RawMessage) []string {
	if equal(want, got) {
		return nil
	}
	var places []string
	wantObject, gotObject, areObjects := both(parseObject, want, got)
	wantArray, gotArray, areArrays := both(parseArray, want, got)
	switch {
	case areObjects:
		for _, key := range keysOf(wantObject, gotObject) {
			places = append(places, differences(path+"."+key, wantObject.get(key), gotObject.get(key))...)
		}
	case areArrays && len(wantArray) == len(gotArray):
		for i := range wantArray {
			places = append(places, differences(fmt.Sprintf("%s[%d]", path, i), wantArray[i], gotArray[i])...)
		}
	case areArrays:
		heading := fmt.Sprintf("%s has length %d, want %d", path, len(gotArray), len(wantArray))
		places = append(places, describe(heading, want, got))
	default:
		places = append(places, describe(path, want, got))
	}
	return places
}

// keysOf returns each key of a and b once, in order.
func keysOf(a, b object) []string {
	var keys []string
	for _, m := range slices.Concat(a, b) {
		if !slices.Contains(keys, m.key) {
			keys = append(keys, m.key)
		}
	}
	return keys
}

func describe(heading string, want, got json.RawMessage) string {
	spell := func(value json.RawMessage) string {
		if value == nil {
			return "(absent)"
		}
		return string(tidy(value))
	}
	return strings.TrimLeft(visible(heading)+"\n"+contrast(spell(want), spell(got)), ". \n")
}

// contrast puts two texts on a line each, with most of what they share at
// either end left out.
func contrast(want, got string) string {
	a, b := []rune(want), []rune(got)
	shorter := min(len(a), len(b))
	start, end := 0, 0
	for start < shorter && a[start] == b[start] {
		start++
	}
	for start+end < shorter && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	start, end = max(start-contextChars, 0), max(end-contextChars, 0)
	excerpt := func(text []rune) string {
		s := string(text[start : len(text)-end])
		if start > 0 {
			s = "…" + s
		}
		if end > 0 {
			s += "…"
		}
		return clip(s)
	}
	return "- " + excerpt(a) + "\n+ " + excerpt(b)
}

// clip returns the start of s, fit for one line.
func clip(s string) string {
	runes := []rune(s)
	if len(runes) > maxLineChars {
		s = string(runes[:maxLineChars]) + "…"
	}
	return visible(s)
}

// visible escapes what a reader could not see or a terminal would act on:
// controls, line ends, and every space but the plain one.
func visible(s string) string {
	var b strings.Builder
	for _, r := range s {
		if strconv.IsPrint(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return b.String()
}
