package conformance

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

// A Case is a scenario and what must be observed at each of its steps.
type Case struct {
	ID    string   `json:"id"`
	Rules []string `json:"rules"` // IDs of the rules that the case shows

	// Departs, if set, names the fault that the reference shows in this
	// scenario. The case expects the right behaviour instead.
	Departs string `json:"departs"`

	// Fault, if set, marks an uncorrected recording: the case expects the
	// reference's wrong behaviour. No embedded case has one.
	Fault string `json:"fault"`

	Setup
	Editors []Editor `json:"editors"`
	Steps   []Step   `json:"-"`

	// File and Line say where the case starts.
	File string `json:"-"`
	Line int    `json:"-"`

	raw json.RawMessage // as read, unknown keys included
}

// An Editor describes an editor to mount. Its content is Source if File is
// set, Doc if Schema is set, and otherwise HTML in the openleaf schema.
type Editor struct {
	ID       string  `json:"id,omitempty"`
	Label    *string `json:"label,omitempty"`    // nil is no label, unlike ""
	Toolbar  *string `json:"toolbar,omitempty"`  // nil is the default toolbar, unlike ""
	Toolbar2 *string `json:"toolbar2,omitempty"` // a second toolbar
	ReadOnly bool    `json:"readonly,omitempty"`

	HTML    string          `json:"html,omitempty"`
	File    string          `json:"file,omitempty"`    // a file's name; no disk is involved
	Source  string          `json:"source,omitempty"`  // that file's text
	Dialect string          `json:"dialect,omitempty"` // that file's Markdown dialect, in place of a site's config file
	Schema  json.RawMessage `json:"schema,omitempty"`  // a schema spec
	Doc     json.RawMessage `json:"doc,omitempty"`     // ProseMirror JSON, in its given key order
}

// A Step is a tool call if Call is set, and otherwise an author's action.
type Step struct {
	Call   string          // the tool's name
	Args   json.RawMessage // any JSON, as given; nil stands for {}
	Result json.RawMessage // the keys that the result must have, or nil

	Action Action

	Snapshots []Snapshot // taken after the step
}

// An Action is something that the person at an editor does.
type Action struct {
	// Kind is "edit", "steps", "undo", "redo", "readonly", "source-open",
	// "source-edit", "source-close", "mount", "unmount", or a kind that an
	// implementation adds. A "mount" goes to [Session.Mount].
	Kind string `json:"author"`
	ID   string `json:"id"` // the editor

	From   int             `json:"from"`             // edit: a ProseMirror position
	To     int             `json:"to"`               // edit: a ProseMirror position
	Text   string          `json:"text"`             // edit: replaces From to To
	Steps  json.RawMessage `json:"steps,omitempty"`  // steps: an array of step JSON, as given
	On     bool            `json:"on"`               // readonly
	HTML   string          `json:"html"`             // source-edit: the new source
	Editor *Editor         `json:"editor,omitempty"` // mount

	// Raw is the step as given, less its snapshots, for kinds with other keys.
	Raw json.RawMessage `json:"-"`
}

// A Snapshot is the value that one view of one editor must have.
type Snapshot struct {
	View View
	ID   string
	Want json.RawMessage // a JSON string, or for [Doc] the document
}

// name identifies the case in messages.
func (c *Case) name() string {
	if c.ID == "" {
		return c.place()
	}
	return c.ID
}

func (c *Case) place() string { return place(c.File, c.Line) }

func place(file string, line int) string {
	if file == "" {
		return fmt.Sprintf("line %d", line)
	}
	return fmt.Sprintf("%s:%d", file, line)
}

// label says in a word or two what the step does.
func (s *Step) label() string {
	if s.Call != "" {
		return s.Call
	}
	return "author " + s.Action.Kind
}

// parseCase decodes one valid JSON value as a case.
func parseCase(raw json.RawMessage) (Case, error) {
	if !utf8.Valid(raw) {
		return Case{}, errors.New("the case is not UTF-8")
	}
	fields, ok := parseObject(raw)
	if !ok {
		return Case{}, errors.New("a case must be a JSON object")
	}
	c := Case{raw: raw}
	if err := decode(raw, &c); err != nil {
		return Case{}, err
	}
	if p := c.Policy; p != "" && p != "read-only" && p != "deny-all" && !strings.HasPrefix(p, "only:") {
		return Case{}, fmt.Errorf("policy %q is not read-only, deny-all or only:ID", p)
	}
	steps, ok := parseArray(fields.get("steps"))
	if !ok {
		return Case{}, errors.New(`a case needs "steps", an array`)
	}
	for i, raw := range steps {
		step, err := parseStep(raw)
		if err != nil {
			return Case{}, fmt.Errorf("step %d: %w", i, err)
		}
		c.Steps = append(c.Steps, step)
	}
	return c, nil
}

func parseStep(raw json.RawMessage) (Step, error) {
	fields, ok := parseObject(raw)
	if !ok {
		return Step{}, errors.New("a step must be a JSON object")
	}
	var kind struct {
		Call   string `json:"call"`
		Author string `json:"author"`
	}
	if err := decode(raw, &kind); err != nil {
		return Step{}, err
	}
	if (kind.Call == "") == (kind.Author == "") {
		return Step{}, errors.New(`a step needs either "call" or "author"`)
	}

	var s Step
	var rest object
	for _, f := range fields {
		view := View(f.key)
		// A source-edit has "html" as its argument, not as a snapshot.
		if view != HTML && view != Source && view != Doc || view == HTML && kind.Author == "source-edit" {
			rest = append(rest, f)
			continue
		}
		slots, ok := parseObject(f.value)
		if !ok {
			return Step{}, fmt.Errorf("snapshot %q must be an object keyed by editor id", view)
		}
		for _, slot := range slots {
			s.Snapshots = append(s.Snapshots, Snapshot{view, slot.key, slot.value})
		}
	}

	if kind.Call != "" {
		s.Call, s.Args, s.Result = kind.Call, fields.get("args"), fields.get("result")
		return s, nil
	}
	s.Action.Raw = rest.encode()
	if err := decode(s.Action.Raw, &s.Action); err != nil {
		return Step{}, err
	}
	if s.Action.Kind == "mount" && s.Action.Editor == nil {
		return Step{}, errors.New(`a mount needs "editor"`)
	}
	return s, nil
}

// decode is json.Unmarshal with errors that speak of the file, not of Go types.
func decode(raw json.RawMessage, into any) error {
	err := json.Unmarshal(raw, into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%q cannot be a JSON %s", strings.TrimPrefix(wrong.Field, "Setup."), wrong.Value)
	}
	return err
}

// rewrite returns the case as it was read, with the result and the snapshots
// of each step replaced by those seen.
func (c *Case) rewrite(seen []observation) json.RawMessage {
	fields, _ := parseObject(c.raw)
	steps, _ := parseArray(fields.get("steps"))
	for i, obs := range seen {
		step, _ := parseObject(steps[i])
		if obs.result != nil {
			step.set("result", obs.result)
		}
		for j, snap := range c.Steps[i].Snapshots {
			slots, _ := parseObject(step.get(string(snap.View)))
			slots.set(snap.ID, obs.snapshots[j].value)
			step.set(string(snap.View), slots.encode())
		}
		steps[i] = step.encode()
	}
	fields.set("steps", encodeArray(steps))
	return compact(fields.encode())
}
