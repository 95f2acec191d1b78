package review_test

import (
	"context"
	"fmt"
	"log"

	"github.com/stet-engine/stet/editor"
	"github.com/stet-engine/stet/editor/review"
	"github.com/stet-engine/stet/sanitize"
)

func Example() {
	ed, err := editor.OpenBytes("terms.md", []byte("Pay within 30 days.\n\nWrite to __Acme__.\n"), editor.Options{})
	if err != nil {
		log.Fatal(err)
	}
	terms := review.New(review.Memory(), review.Options{}).Open("terms.md", ed)

	// An agent builds a draft, and submits it.
	_, err = terms.Stage("agent-1", "Assistant", editor.Request{Ops: []editor.Op{
		{Kind: editor.Replace, Target: editor.Target{Text: "30"}, Content: sanitize.Text("60")},
		{Kind: editor.Replace, Target: editor.Target{Text: "Acme"}, Content: sanitize.Text("Apex")},
	}})
	if err != nil {
		log.Fatal(err)
	}
	proposal, err := terms.Submit("agent-1", "New terms")
	if err != nil {
		log.Fatal(err)
	}

	// The owner accepts one of its two changes.
	fmt.Print(proposal.Changes[0].Diff.Words(false))
	if err := terms.Accept(proposal.Changes[0]); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%q\n", ed.Bytes())
	// Output:
	// @@ block 1
	//   Pay within [-30-]{+60+} days.
	// "Pay within 60 days.\n\nWrite to __Acme__.\n"
}

func ExampleApprovals_Write() {
	ed, err := editor.OpenBytes("terms.md", []byte("Pay within 30 days.\n"), editor.Options{})
	if err != nil {
		log.Fatal(err)
	}
	approvals := review.NewApprovals(func(_ context.Context, ask review.Ask) (review.Answer, error) {
		fmt.Print(ask)
		return review.Deny, nil
	}, nil)
	_, err = approvals.Write(context.Background(), "terms.md", ed, editor.Request{Tool: "edit", Ops: []editor.Op{
		{Kind: editor.Replace, Target: editor.Target{Text: "30"}, Content: sanitize.Text("60")},
	}})
	fmt.Println(err)
	// Output:
	// Allow edit on "terms.md"?
	//
	// @@ block 1
	// - Pay within 30 days.
	// + Pay within 60 days.
	// refused: the owner denied the call
}
