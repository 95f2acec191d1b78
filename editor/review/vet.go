package review

import (
	"errors"
	"fmt"

	"github.com/stet-engine/stet/doc"
	"github.com/stet-engine/stet/internal/filestate"
	"github.com/stet-engine/stet/internal/formats"
	"github.com/stet-engine/stet/internal/vet"
	"github.com/stet-engine/stet/sanitize"
)

// vetEdits checks that a change brings in nothing that an agent could not have written.
// A store can come from anyone, so its content gets no more trust than an agent's.
// What the change replaces, it may keep: the owner's own markup can move.
func vetEdits(edits []edit, policy sanitize.Policy) error {
	v := vet.New(policy)
	var old, now []doc.Fragment
	for i, e := range edits {
		old = append(old, e.old)
		if e.passage == nil { // a passage is vetted as it is read
			now = append(now, e.new)
		}
		firstInBlock := i == 0 || edits[i-1].start != e.start
		if e.inline() && firstInBlock {
			v.Trust(e.parent.Content()) // new words take on the marks around them
		}
	}
	if err := v.Replacement(old, now); err != nil {
		return fmt.Errorf("it brings in %w", err)
	}
	return nil
}

// vetVersion is like vetEdits for the step from one version to another. It also
// sees the markup that a file has beyond its document.
func vetVersion(from, to filestate.Version, policy sanitize.Policy) error {
	if err := vetEdits(compare(from.Doc, to.Doc), policy); err != nil || to.Bytes == nil {
		return err
	}
	f := formats.OfSchema(to.Doc.Schema())
	old, errOld := f.Markup(from.Bytes)
	now, errNow := f.Markup(to.Bytes)
	if errOld != nil || errNow != nil {
		return errors.New("its text cannot be decoded")
	}
	return vet.New(policy).Markup(old, now)
}
