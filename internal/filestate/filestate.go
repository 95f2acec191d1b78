// Package filestate keeps a live document and the bytes of its file in step.
//
// A [State] is both at one moment. [State.Save] takes a change to the document and
// returns the next State: the format splices the change into the bytes, and parses
// them again to check. That parse is the source that the next change is saved
// against, so each change is judged alone and leaves earlier spellings as they are.
// Nothing here touches a disk.
//
// Usually the parse gives just the changed document. Where it does not, one of three
// things has happened:
//
//  1. The document has unsaved content: something that the file cannot tell, but that
//     the next edit may give meaning. Typing "a " leaves a space that neither HTML nor
//     Markdown shows. The document keeps it, and the source does not have it.
//  2. The file tells more, as when Markdown pads a short table row. The document gets
//     the difference, by more steps in the same change.
//  3. As 2, but the change may not grow, since a collab client has made it. Then the
//     state is adrift: its source cannot stand for the document. The changes that follow
//     are saved together with this one, until a source can.
//
// One rule covers unsaved content: a save leaves it out for as long as it means
// nothing. For example:
//
//	change          document   bytes              source
//	                "a x b"    <p>a x b</p>       "a x b"
//	delete "x"      "a  b"     <p>a  b</p>        "a b"    a space is unsaved
//	"b" to "c"      "a  c"     <p>a  c</p>        "a c"    saved as "a b" to "a c"
//
// Had the second change typed "y" between the spaces, it would have given the unsaved
// one meaning. Such a change continues the one before it, and the two are saved as
// one, "x" to "y". That way the space in the bytes is used, and not written again.
package filestate

import (
	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/doc/format"
	"github.com/stet-engine/stet/internal/diff"
	"github.com/stet-engine/stet/internal/trace"
	"github.com/stet-engine/stet/transform"
)

// A State is a document and its file's bytes. It never changes.
type State struct {
	file
	data   []byte
	source format.Source // parsed from data
	// doc is the live document. Wherever it agrees with the source it is made of the
	// source's very nodes, which is how a save knows them for untouched.
	doc     *doc.Node
	unsaved []unsavedBlock // where it does not agree, in order
	// adrift is set if they disagree beyond that, so that saves must start from last.
	adrift bool
	last   *edit // the latest change, if the next may continue it
}

// A file is what all the states of one file share.
type file struct {
	format format.Format
	opts   format.Options
}

// An edit is one or more changes to the document of a state.
type edit struct {
	from      *State
	result    *doc.Node // made of the nodes of from, where those are untouched
	survivors diff.Survivors
}

// Open returns the state of a file with the content data, which it keeps.
func Open(f format.Format, data []byte, opts format.Options) (*State, error) {
	source, err := f.Open(data, opts)
	if err != nil {
		return nil, err
	}
	return file{f, opts}.stateOf(data, source), nil
}

// Reopen returns the state of the same file with other content.
func (s *State) Reopen(data []byte) (*State, error) {
	r, ok := s.source.(reopener)
	if !ok {
		return Open(s.format, data, s.opts)
	}
	source, err := r.Reopen(data)
	if err != nil {
		return nil, err
	}
	return s.stateOf(data, source), nil
}

// A reopener is a source that reads another version of its file faster than its format does.
type reopener interface {
	Reopen(data []byte) (format.Source, error)
}

func (f file) stateOf(data []byte, source format.Source) *State {
	return &State{file: f, data: data, source: source, doc: source.Doc()}
}

// Doc returns the live document. It equals the result of the change that led to s,
// and the next change must start from this very node.
func (s *State) Doc() *doc.Node { return s.doc }

// Bytes returns the file's content, which nobody may change. A nil State has none.
func (s *State) Bytes() []byte {
	if s == nil {
		return nil
	}
	return s.data
}

// Source returns the parsed bytes. A nil State has none.
func (s *State) Source() format.Source {
	if s == nil {
		return nil
	}
	return s.source
}

// Save returns the state after tr, and whether more of the file than its edits had to
// be written anew. It may add steps to tr, so that the document agrees with the file.
// The content that tr has from the written passages keeps its spelling.
func (s *State) Save(tr *trace.Transform, written []format.Written) (next *State, respelled bool, err error) {
	return s.save(tr, written, adopt)
}

// SaveExactly is like [State.Save], but adds no steps.
func (s *State) SaveExactly(tr *trace.Transform) (next *State, respelled bool, err error) {
	return s.save(tr, nil, leave)
}

func (s *State) save(tr *trace.Transform, written []format.Written, differences policy) (*State, bool, error) {
	e, want, err := s.prepare(tr)
	if err != nil {
		return nil, false, err
	}
	source, respelled, err := want.saveInto(e.from.source, written)
	if err != nil {
		return nil, false, err
	}
	steps := len(tr.Steps())
	next := &State{file: s.file, data: source.Bytes(), source: source}
	if err := next.reconcile(tr, s, differences); err != nil {
		return nil, false, err
	}
	if len(written) > 0 { // the change may be to spelling alone, which saving it again would lose
		return next, respelled, nil
	}
	if tr.Doc().Equal(s.doc) { // the change has come to nothing, and so changes no bytes
		return s, false, nil
	}
	if len(tr.Steps()) == steps { // e still ends in the live document
		next.last = s.continuable(e, tr, next)
	}
	return next, respelled, nil
}

// prepare returns the edit to save for tr, and the document to give the format. That
// is tr alone, unless it continues the last change.
func (s *State) prepare(tr *trace.Transform) (*edit, wanted, error) {
	alone := &edit{s, tr.Doc(), diff.Compose(tr.Trace().Maps()...)}
	wantAlone, givesMeaning := alone.withoutUnsaved()
	mayContinue := s.adrift || givesMeaning && s.last != nil
	if !mayContinue {
		return alone, wantAlone, nil
	}
	both, err := s.last.then(tr)
	if err != nil {
		return nil, wanted{}, err
	}
	// If the two together give meaning to unsaved content too, that is from before both.
	wantBoth, leftEarlier := both.withoutUnsaved()
	if leftEarlier && !s.adrift {
		return alone, wantAlone, nil
	}
	return both, wantBoth, nil
}

// continuable returns the edit that a change after next may continue, or nil. The edit
// e, which ends with tr, has led from s to next.
func (s *State) continuable(e *edit, tr *trace.Transform, next *State) *edit {
	if !next.adrift && len(next.unsaved) == 0 {
		return nil
	}
	onlyUnsaved := !next.adrift && next.source.Doc().Equal(s.source.Doc())
	if onlyUnsaved && e.from == s && s.last != nil { // a second space, say, goes with the first
		if both, err := s.last.then(tr); err == nil {
			return both
		}
	}
	from := *e.from
	from.last = nil // or each state would keep all before it alive
	return &edit{&from, e.result, e.survivors}
}

// then returns e followed by the steps of tr, which start from an equal document.
func (e *edit) then(tr *trace.Transform) (*edit, error) {
	result := e.result
	for _, step := range tr.Steps() {
		var err error
		if result, err = step.Apply(result); err != nil {
			return nil, err
		}
	}
	return &edit{e.from, result, e.survivors.Then(diff.Compose(tr.Trace().Maps()...))}, nil
}

// A Checkpoint is what a history keeps of a state, in order to go back to it.
type Checkpoint struct {
	data  []byte
	exact bool // the document was just what data tells
}

// Checkpoint returns the checkpoint of s, or nil for a nil State.
func (s *State) Checkpoint() *Checkpoint {
	if s == nil {
		return nil
	}
	return &Checkpoint{s.data, s.doc == s.source.Doc()}
}

// Restore returns the state after tr, which undoes the changes since c. It takes the
// bytes from c, since saving could spell them otherwise than they were. Like
// [State.Save], it may add steps to tr.
func (s *State) Restore(tr *trace.Transform, c *Checkpoint) (*State, error) {
	next, err := s.Reopen(c.data)
	if err != nil {
		return nil, err
	}
	if c.exact { // inverse steps can put two marks of one type back in the other order
		return next, next.reconcile(tr, s, conform)
	}
	return next, next.reconcile(tr, s, adopt)
}

// A Version is a document at one moment. Bytes, which nobody may change, is its
// file's content, or nil if it has no file.
type Version struct {
	Doc   *doc.Node
	Bytes []byte
	File  *State // of a version that an editor has; nil if it has no file

	// A version that is yet to be made may say how to get there: by Steps, whose content
	// is from Passages.
	Steps    []transform.Step
	Passages []format.Written
}
