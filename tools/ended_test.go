package tools_test

import (
	"context"
	"encoding/json"
	"testing"
	"time"

	"github.com/stet-engine/stet/editor/review"
	"github.com/stet-engine/stet/tools"
)

func TestEndedCallIsExplainedInPlainWords(t *testing.T) {
	waiting, cancel := context.WithCancel(t.Context())
	defer cancel()
	late, stop := context.WithDeadline(t.Context(), time.Unix(0, 0))
	defer stop()
	approvals := review.NewApprovals(func(context.Context, review.Ask) (review.Answer, error) {
		cancel()
		return review.Once, nil
	}, nil)
	set := tools.New(tools.Options{Approvals: approvals}, openEditor(t, "a.md", "red"))

	for _, test := range []struct {
		ctx    context.Context
		reason string
	}{
		{waiting, "the ask ended before the owner answered: it was canceled"},
		{waiting, "the call has ended: it was canceled"}, // by the call above
		{late, "the call has ended: it ran out of time"},
	} {
		reply := set.Call(test.ctx, "openleaf_edit", json.RawMessage(`{"id":"doc","ops":[{"op":"replace","text":"red","html":"blue"}]}`))
		want := `{"ok":false,"error":"refused","message":"` + test.reason + `. Nothing was changed, and the same call may work later."}`
		if reply.String() != want {
			t.Errorf("got  %s\nwant %s", reply, want)
		}
	}
}
