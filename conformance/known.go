package conformance

import (
	"bufio"
	"io"
	"regexp"
	"strings"
)

// KnownFailures holds the IDs of the cases that an implementation is expected to fail.
type KnownFailures map[string]bool

var knownComment = regexp.MustCompile(`(^|\s)#.*`)

// ReadKnownFailures reads one ID a line. It ignores empty lines, and comments,
// which start with a # at the start of a line or after a space.
func ReadKnownFailures(r io.Reader) (KnownFailures, error) {
	known := KnownFailures{}
	lines := bufio.NewScanner(asUTF8(r))
	for lines.Scan() {
		id := strings.TrimSpace(knownComment.ReplaceAllString(lines.Text(), ""))
		if id != "" {
			known[id] = true
		}
	}
	return known, lines.Err()
}

// Judge returns the result as it counts given the list. A listed case that
// failed is [Known]. One that passed has [Failed], so that the list stays true.
func (k KnownFailures) Judge(r Result) Result {
	if !k[r.Case.ID] {
		return r
	}
	switch r.Status {
	case Failed:
		r.Status = Known
	case Passed:
		r.Status = Failed
		r.Detail = "it passes, but is listed as a known failure: take it off the list"
	}
	return r
}
