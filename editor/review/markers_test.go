package review_test

import (
	"testing"

	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/editor/review"
)

func TestNothingIsAcceptedDuringAMerge(t *testing.T) {
	const merging = "Pay in 30 days.\n\n<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> topic\n"
	store := review.Memory()
	propose(t, open(t, store, "a.md", "Pay in 30 days.\n"), replace(text("30"), "60"))
	owner := open(t, store, "a.md", merging)
	wantErr(t, owner.Accept(must(owner.Proposals())(t)[0].Changes...), editor.ErrMergeMarkers)
	wantContent(t, owner.Editor(), merging)
}
