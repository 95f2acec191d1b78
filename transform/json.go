package transform

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/limit"
)

// ParseStep reads a step in ProseMirror's JSON. It checks the step's shape, and
// its nodes and marks against s; whether it fits a document is for [Step.Apply].
//
// A step can carry any content that the schema can hold. It is not sanitized.
func ParseStep(s *doc.Schema, data []byte, lim limit.Limits) (Step, error) {
	if err := limit.Check("step size", len(data), lim.OrDefault().DocumentBytes); err != nil {
		return nil, err
	}
	r := stepReader{schema: s, limits: lim}
	step := r.step(bytes.TrimPrefix(data, []byte("\uFEFF")))
	if r.err != nil {
		return nil, r.err
	}
	return step, nil
}

// A stepReader reads the fields of a step, and keeps the first error.
type stepReader struct {
	schema *doc.Schema
	limits limit.Limits
	inSet  bool
	fields map[string]json.RawMessage // not a struct, whose keys would match in any case
	err    error
}

func (r *stepReader) note(err error) {
	if r.err == nil {
		r.err = err
	}
}

func (r *stepReader) fail(format string, args ...any) {
	r.note(fmt.Errorf("%w: %s", doc.ErrJSON, fmt.Sprintf(format, args...)))
}

func (r *stepReader) step(data []byte) Step {
	if err := json.Unmarshal(data, &r.fields); err != nil {
		r.fail("a step must be an object: %v", err)
		return nil
	}
	kind := field[string](r, "stepType", "a string")
	if r.inSet && kind != "addMark" && kind != "removeMark" {
		r.fail("a markSet step cannot hold a step of type %q", kind)
		return nil
	}
	switch kind {
	case "replace":
		return ReplaceStep{r.pos("from"), r.pos("to"), r.slice(), r.structure()}
	case "replaceAround":
		return ReplaceAroundStep{r.pos("from"), r.pos("to"), r.pos("gapFrom"), r.pos("gapTo"), r.slice(), r.pos("insert"), r.structure()}
	case "addMark":
		return AddMarkStep{r.pos("from"), r.pos("to"), r.mark()}
	case "removeMark":
		return RemoveMarkStep{r.pos("from"), r.pos("to"), r.mark()}
	case "addNodeMark":
		return AddNodeMarkStep{r.pos("pos"), r.mark()}
	case "removeNodeMark":
		return RemoveNodeMarkStep{r.pos("pos"), r.mark()}
	case "attr":
		return AttrStep{r.pos("pos"), field[string](r, "attr", "a string"), r.value()}
	case "docAttr":
		return DocAttrStep{field[string](r, "attr", "a string"), r.value()}
	case "markSet":
		var set MarkSetStep
		for _, item := range field[[]json.RawMessage](r, "steps", "a list") {
			inner := stepReader{schema: r.schema, limits: r.limits, inSet: true}
			set.Steps = append(set.Steps, inner.step(item))
			if r.note(inner.err); r.err != nil {
				break
			}
		}
		return set
	}
	r.fail("there is no step type %q", kind)
	return nil
}

// field returns a field that must be there.
func field[T any](r *stepReader, name, want string) (value T) {
	var p *T
	if json.Unmarshal(r.fields[name], &p) != nil || p == nil {
		r.fail("%q of a step must be %s", name, want)
		return value
	}
	return *p
}

func (r *stepReader) pos(name string) int {
	f := field[float64](r, name, "a position")
	if f < 0 || f != float64(int32(f)) {
		r.fail("%q of a step must be a position, not %v", name, f)
	}
	return int(int32(f))
}

// given reports whether a field is there and not null.
func (r *stepReader) given(name string) bool {
	return r.fields[name] != nil && string(r.fields[name]) != "null"
}

func (r *stepReader) structure() bool {
	return r.given("structure") && field[bool](r, "structure", "true or false")
}

func (r *stepReader) slice() doc.Slice {
	if !r.given("slice") {
		return doc.Slice{}
	}
	s, err := r.schema.ParseSlice(r.fields["slice"], r.limits)
	r.note(err)
	return s
}

func (r *stepReader) mark() doc.Mark {
	if !r.given("mark") {
		r.fail("%q of a step must be a mark", "mark")
	}
	m, err := r.schema.ParseMark(r.fields["mark"])
	r.note(err)
	return m
}

func (r *stepReader) value() any {
	if !r.given("value") {
		return nil
	}
	v, err := doc.ParseValue(r.fields["value"])
	r.note(err)
	return v
}

// An object is the JSON of a step so far, without its closing brace.
type object struct {
	b   []byte
	err error
}

func begin(stepType string) object {
	return object{b: append(make([]byte, 0, 128), `{"stepType":"`+stepType+`"`...)}
}

func (o object) key(name string) object {
	o.b = append(append(append(o.b, `,"`...), name...), `":`...)
	return o
}

func (o object) int(name string, n int) object {
	o.b = strconv.AppendInt(o.key(name).b, int64(n), 10)
	return o
}

func (o object) embed(v json.Marshaler) object {
	data, err := v.MarshalJSON()
	if o.b = append(o.b, data...); err != nil {
		o.err = err
	}
	return o
}

func (o object) mark(m doc.Mark) object {
	if m.Type() == nil {
		o.err = invalid("the step has no mark")
		return o
	}
	return o.key("mark").embed(m)
}

func (o object) attr(name string, value any) object {
	o.b = doc.AppendValue(o.key("attr").b, name)
	o.b = doc.AppendValue(o.key("value").b, value)
	return o
}

func (o object) slice(s doc.Slice, structure bool) object {
	if s.Content.Len() > 0 {
		o = o.key("slice").embed(s)
	}
	if structure {
		o.b = append(o.b, `,"structure":true`...)
	}
	return o
}

func (o object) end() ([]byte, error) {
	if o.err != nil {
		return nil, o.err
	}
	return append(o.b, '}'), nil
}

// MarshalJSON implements [Step].
func (s ReplaceStep) MarshalJSON() ([]byte, error) {
	return begin("replace").int("from", s.From).int("to", s.To).slice(s.Slice, s.Structure).end()
}

// MarshalJSON implements [Step].
func (s ReplaceAroundStep) MarshalJSON() ([]byte, error) {
	return begin("replaceAround").int("from", s.From).int("to", s.To).int("gapFrom", s.GapFrom).int("gapTo", s.GapTo).
		int("insert", s.Insert).slice(s.Slice, s.Structure).end()
}

// MarshalJSON implements [Step].
func (s AddMarkStep) MarshalJSON() ([]byte, error) {
	return begin("addMark").mark(s.Mark).int("from", s.From).int("to", s.To).end()
}

// MarshalJSON implements [Step].
func (s RemoveMarkStep) MarshalJSON() ([]byte, error) {
	return begin("removeMark").mark(s.Mark).int("from", s.From).int("to", s.To).end()
}

// MarshalJSON implements [Step].
func (s AddNodeMarkStep) MarshalJSON() ([]byte, error) {
	return begin("addNodeMark").int("pos", s.Pos).mark(s.Mark).end()
}

// MarshalJSON implements [Step].
func (s RemoveNodeMarkStep) MarshalJSON() ([]byte, error) {
	return begin("removeNodeMark").int("pos", s.Pos).mark(s.Mark).end()
}

// MarshalJSON implements [Step].
func (s AttrStep) MarshalJSON() ([]byte, error) {
	return begin("attr").int("pos", s.Pos).attr(s.Attr, s.Value).end()
}

// MarshalJSON implements [Step].
func (s DocAttrStep) MarshalJSON() ([]byte, error) {
	return begin("docAttr").attr(s.Attr, s.Value).end()
}

// MarshalJSON implements [Step].
func (s MarkSetStep) MarshalJSON() ([]byte, error) {
	if err := s.check(); err != nil {
		return nil, err
	}
	o := begin("markSet").key("steps")
	o.b = append(o.b, '[')
	for i, step := range s.Steps {
		if i > 0 {
			o.b = append(o.b, ',')
		}
		o = o.embed(step)
	}
	o.b = append(o.b, ']')
	return o.end()
}
