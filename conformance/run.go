package conformance

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
)

// A Status says how a case ended.
type Status string

// The ways a case can end.
const (
	Passed  Status = "passed"
	Failed  Status = "failed"
	Skipped Status = "skipped"
	Known   Status = "known" // it failed, as [KnownFailures] said that it would
)

// A Result is the outcome of one case.
type Result struct {
	Case   Case
	Status Status

	// Detail is why the case was skipped, or the first step that failed,
	// counted from 0, with its diffs.
	Detail string
}

// Run runs the cases in order, each in a session of its own. Once ctx is done,
// the remaining cases fail.
func Run(ctx context.Context, impl Implementation, cases []Case) Report {
	report := make(Report, len(cases))
	for i, c := range cases {
		report[i] = RunCase(ctx, impl, c)
	}
	return report
}

// RunCase runs one case, as far as its first failing step.
func RunCase(ctx context.Context, impl Implementation, c Case) Result {
	err := play(ctx, impl, &c, check)
	switch {
	case errors.Is(err, ErrUnsupported):
		return Result{c, Skipped, err.Error()}
	case err != nil:
		return Result{c, Failed, err.Error()}
	}
	return Result{c, Passed, ""}
}

// Test runs each case as a subtest of t, named by the case's ID.
func Test(t *testing.T, impl Implementation, cases []Case) {
	t.Helper()
	if len(cases) == 0 {
		t.Fatal("no cases to run")
	}
	for _, c := range cases {
		t.Run(c.name(), func(t *testing.T) {
			switch r := RunCase(t.Context(), impl, c); r.Status {
			case Failed:
				t.Errorf("%s\n%s", r.heading(), r.Detail)
			case Skipped:
				t.Skip(r.Detail)
			}
		})
	}
}

// check compares what a step gave with what it lists.
func check(step *Step, obs observation, bound *names) error {
	var faults []string
	if step.Call != "" {
		if err := checkEnvelope(obs.result); err != nil {
			faults = append(faults, err.Error())
		}
		if step.Result != nil {
			listed := bound.project(step.Result, obs.result)
			if !equal(step.Result, listed) {
				faults = append(faults, "result (-want +got):\n"+diff(step.Result, listed))
				faults = append(faults, "whole result: "+clip(string(bound.byName(obs.result))))
			}
		}
	}
	var unsupported error
	for i, snap := range step.Snapshots {
		got := obs.snapshots[i]
		if errors.Is(got.err, ErrUnsupported) {
			unsupported = got.err
		} else if got.err != nil {
			faults = append(faults, got.err.Error())
		} else if !equal(snap.Want, got.value) {
			faults = append(faults, fmt.Sprintf("%s of %q (-want +got):\n%s", snap.View, snap.ID, diff(snap.Want, got.value)))
		}
	}
	if len(faults) == 0 {
		return unsupported
	}
	if obs.declined != nil {
		faults = append(faults, "the editor declined the action: "+obs.declined.Error())
	}
	return errors.New(strings.Join(faults, "\n"))
}

// checkEnvelope checks what holds for every result, listed or not.
func checkEnvelope(result json.RawMessage) error {
	fields, _ := parseObject(result)
	ok, token, message := string(fields.get("ok")), unquote(fields.get("error")), unquote(fields.get("message"))
	var fault string
	switch {
	case ok != "true" && ok != "false":
		fault = `a result must be an object with a boolean "ok"`
	case ok == "true" && token != "":
		fault = `a success must have no "error"`
	case ok == "false" && (token == "" || strings.TrimSpace(message) == ""):
		fault = `a failure must have an "error" and a "message"`
	default:
		return nil
	}
	return fmt.Errorf("%s: %s", fault, clip(string(result)))
}
