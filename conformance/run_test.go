package conformance

import (
	"context"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestRunCaseJudges(t *testing.T) {
	bind := echo(`{"ok":true,"h":"k1"}`, `{"h":"$1"}`)
	for _, tt := range []struct {
		name, text string
		want       Status
		detail     string
	}{
		{"more keys", withSteps(echo(`{"ok":true,"x":1,"m":[{"a":1,"b":2}]}`, `{"m":[{"a":1.0}]}`)), Passed, ""},
		{"wrong value", withSteps(echo(`{"ok":true,"m":[{"a":"right"}]}`, `{"m":[{"a":"wrong"}]}`)), Failed, "wrong"},
		{"missing key", withSteps(echo(`{"ok":true}`, `{"label":null}`)), Failed, "label"},
		{"null is not empty", withSteps(echo(`{"ok":true,"m":null}`, `{"m":[]}`)), Failed, "result"},
		{"longer array", withSteps(echo(`{"ok":true,"m":[1,2]}`, `{"m":[1]}`)), Failed, "result"},
		{"shorter array", withSteps(echo(`{"ok":true,"m":[]}`, `{"m":[1]}`)), Failed, "result"},
		{"other kind", withSteps(echo(`{"ok":true,"m":3}`, `{"m":{}}`)), Failed, "result"},

		{"refusal", withSteps(echo(`{"ok":false,"error":"refused","message":"Ask."}`, `{"ok":false}`)), Passed, ""},
		{"no message", withSteps(echo(`{"ok":false,"error":"refused"}`, `{"ok":false}`)), Failed, `"message"`},
		{"no token", withSteps(`{"call":"echo","args":{"ok":false,"message":"Ask."}}`), Failed, `"error"`},
		{"no ok", withSteps(`{"call":"echo","args":[]}`), Failed, `"ok"`},
		{"ok and error", withSteps(`{"call":"echo","args":{"ok":true,"error":"x"}}`), Failed, "success"},
		{"not JSON", withSteps(`{"call":"garble"}`), Failed, "not JSON"},
		{"no result", withSteps(bind, `{"call":"lose"}`), Failed, "step 1 (lose): connection lost"},
		{"panic", withSteps(`{"call":"panic"}`), Failed, "panic: boom"},

		{"name repeats", withSteps(bind, bind), Passed, ""},
		{"name changes", withSteps(bind, echo(`{"ok":true,"h":"k2"}`, `{"h":"$1"}`)), Failed, "k2"},
		{"names share", withSteps(bind, echo(`{"ok":true,"h":"k1"}`, `{"h":"$2"}`)), Failed, "$2"},
		{"handle is a number", withSteps(echo(`{"ok":true,"h":7}`, `{"h":"$1"}`)), Failed, "$1"},
		{"handle is empty", withSteps(echo(`{"ok":true,"h":""}`, `{"h":"$1"}`)), Failed, "$1"},
		{"words share", withSteps(echo(`{"ok":true,"a":7,"b":7}`, `{"a":"$rev","b":"$other"}`)), Passed, ""},
		{"word changes", withSteps(echo(`{"ok":true,"a":7,"b":8}`, `{"a":"$rev","b":"$rev"}`)), Failed, "$rev"},
		{"escaped name is text", withSteps(echo(`{"ok":true,"a":"x"}`, `{"a":"\u00245"}`)), Failed, "$5"},

		{"html", withSteps(`{"author":"edit","id":"a","text":"x","html":{"a":"<p>x"}}`), Passed, ""},
		{"wrong html", withSteps(`{"author":"edit","id":"a","text":"x","html":{"a":"<p>y"}}`), Failed, `html of "a"`},
		{"doc in any key order", withSteps(`{"call":"x","doc":{"j":{"a":[2],"z":1}}}`), Passed, ""},
		{"doc is not a subset", withSteps(`{"call":"x","doc":{"j":{"z":1}}}`), Failed, `doc of "j"`},
		{"absent editor", withSteps(`{"call":"x","html":{"b":null}}`), Failed, "no such editor"},
		{"source-edit", withSteps(`{"author":"source-edit","id":"a","html":"new"}`, `{"call":"x","html":{"a":"new"}}`), Passed, ""},
		{"mount", withSteps(`{"author":"mount","editor":{"id":"b","html":"x"},"html":{"b":"x"}}`), Passed, ""},
		{"failed mount", withSteps(`{"author":"mount","editor":{"file":"bad.html"}}`), Failed, "cannot be opened"},
		{"declined", withSteps(`{"author":"steps","id":"a","html":{"a":"<p>"}}`), Passed, ""},
		{"wrongly declined", withSteps(`{"author":"steps","id":"a","html":{"a":"x"}}`), Failed, "locked"},

		{"skip at start", `{"options":{},"steps":[]}`, Skipped, "no options here"},
		{"skip at mount", `{"editors":[{"file":"a.md"}],"steps":[]}`, Skipped, "no files here"},
		{"skip at action", withSteps(`{"author":"undo"}`), Skipped, "no undo here"},
		{"skip at snapshot", withSteps(`{"call":"x","source":{"a":""}}`), Skipped, "no source here"},
		{"skip hides no failure", withSteps(`{"call":"x","source":{"a":""},"html":{"a":"x"}}`), Failed, `html of "a"`},
	} {
		t.Run(tt.name, func(t *testing.T) {
			var impl fake
			got := RunCase(t.Context(), &impl, mustRead(t, tt.text)[0])
			if got.Status != tt.want || !strings.Contains(got.Detail, tt.detail) {
				t.Errorf("got %s: %s\nwant %s, with %q", got.Status, got.Detail, tt.want, tt.detail)
			}
			if impl.open != 0 {
				t.Errorf("%d sessions left open", impl.open)
			}
		})
	}
}

func TestArgumentsArriveAsGiven(t *testing.T) {
	var impl fake
	Test(t, &impl, mustRead(t, withSteps(
		echo(`{"ok":true,"m":[{"h":"k1"}],"r":{"n":3}}`, `{"m":[{"h":"$1"}],"r":"$rev"}`),
		`{"call":"x","args":{"z": [{"to":"$1"}, "$rev"], "$1" : "$2", "t":"a \"$1\" \ud83c<", "n":1e3, "e":"\u00241"}}`,
		`{"call":"x","args":null}`,
		`{"call":"x","args":"$1"}`,
		`{"call":"x"}`,
	)))
	want := []string{
		`{"z": [{"to":"k1"}, {"n":3}], "$1" : "$2", "t":"a \"$1\" \ud83c<", "n":1e3, "e":"\u00241"}`,
		`null`, `"k1"`, `{}`,
	}
	if d := cmp.Diff(want, impl.args[1:]); d != "" {
		t.Errorf("(-want +got):\n%s", d)
	}
}

func TestInputsArriveAsGiven(t *testing.T) {
	var impl fake
	Test(t, &impl, mustRead(t, `{"policy":"only:a","editors":[{"id":"a","doc":{"z":1,"a":2}},{"label":"","toolbar":""}],
		"steps":[{"author":"steps","id":"a","steps":[{"z":1,"a":2}],"extra":1,"html":{}}]}`))
	if impl.setup.Policy != "only:a" {
		t.Errorf("policy = %q", impl.setup.Policy)
	}
	editors := []Editor{{ID: "a", Doc: []byte(`{"z":1,"a":2}`)}, {Label: new(""), Toolbar: new("")}}
	if d := cmp.Diff(editors, impl.editors); d != "" {
		t.Errorf("editors (-want +got):\n%s", d)
	}
	actions := []Action{{
		Kind: "steps", ID: "a", Steps: []byte(`[{"z":1,"a":2}]`),
		Raw: []byte(`{"author":"steps","id":"a","steps":[{"z":1,"a":2}],"extra":1}`),
	}}
	if d := cmp.Diff(actions, impl.actions); d != "" {
		t.Errorf("actions (-want +got):\n%s", d)
	}
}

func TestCancelledRunFails(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if got := Run(ctx, new(fake), mustRead(t, withSteps(`{"call":"x"}`))).Summary(); got != "0 passed, 1 failed" {
		t.Errorf("got %s", got)
	}
}
