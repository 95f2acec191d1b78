// Package stdio carries conformance cases over a program's standard streams,
// so that an implementation can be in any language.
//
// The runner writes one request a line, and the program answers each with one line:
//
//	> {"op":"start"}
//	< {}
//	> {"op":"mount","editor":{"id":"post","html":"<p>red</p>"}}
//	< {}
//	> {"op":"call","tool":"openleaf_get_document","args":{"id":"post"}}
//	< {"value":{"ok":true,"id":"post","html":"<p>red</p>"}}
//	> {"op":"author","action":{"author":"undo","id":"post"}}
//	< {"unsupported":"there is no history"}
//	> {"op":"close"}
//	< {}
//
// [Open] is the runner's side, and [Serve] the program's. The protocol is
// described in docs/conformance.md.
package stdio

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/stet-engine/stet/conformance"
)

// maxLineBytes leaves room for a few documents of the largest size in one message.
const maxLineBytes = 64 << 20

// A request is a method of [conformance.Implementation] or
// [conformance.Session], with its arguments.
type request struct {
	Op string `json:"op"`

	conformance.Setup                     // start
	Editor            *conformance.Editor `json:"editor,omitempty"` // mount
	Tool              string              `json:"tool,omitempty"`   // call
	Args              json.RawMessage     `json:"args,omitempty"`   // call
	Action            json.RawMessage     `json:"action,omitempty"` // author
	View              conformance.View    `json:"view,omitempty"`   // snapshot
	ID                string              `json:"id,omitempty"`     // snapshot
}

// A reply has at most one of its fields.
type reply struct {
	Value       json.RawMessage `json:"value,omitempty"`
	Error       *string         `json:"error,omitempty"`
	Unsupported *string         `json:"unsupported,omitempty"`
}

func newReply(value json.RawMessage, err error) reply {
	switch {
	case errors.Is(err, conformance.ErrUnsupported):
		return reply{Unsupported: new(strings.TrimPrefix(err.Error(), conformance.ErrUnsupported.Error()+": "))}
	case err != nil:
		return reply{Error: new(err.Error())}
	}
	return reply{Value: value}
}

func (r reply) err() error {
	switch {
	case r.Error != nil:
		return errors.New(*r.Error)
	case r.Unsupported != nil:
		return fmt.Errorf("%w: %s", conformance.ErrUnsupported, *r.Unsupported)
	}
	return nil
}

// writeLine writes v as JSON on one line, with HTML left readable.
func writeLine(w io.Writer, v any) error {
	enc := json.NewEncoder(w)
	enc.SetEscapeHTML(false)
	return enc.Encode(v)
}

// A lineReader reads the lines of a stream that are not blank.
type lineReader struct{ lines *bufio.Scanner }

func newLineReader(r io.Reader) lineReader {
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, maxLineBytes)
	return lineReader{lines}
}

// next returns the next line without a byte order mark, or io.EOF.
func (r lineReader) next() (string, error) {
	for r.lines.Scan() {
		line := strings.Trim(r.lines.Text(), "\uFEFF \t")
		if line != "" {
			return line, nil
		}
	}
	switch err := r.lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return "", fmt.Errorf("a line is longer than %d MiB", maxLineBytes>>20)
	case err != nil:
		return "", err
	}
	return "", io.EOF
}
