package conformance

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
)

// An observation is what one step gave.
type observation struct {
	result    json.RawMessage // of a call
	declined  error           // why an author's action did nothing
	snapshots []shot          // one for each that the step lists
}

// A shot is the value of a snapshot, or null and the reason.
type shot struct {
	value json.RawMessage
	err   error
}

// play takes the steps of a case in a new session. It hands each observation
// to visit, which binds the names that later steps use, or ends the case with
// an error. A panic in the implementation is an error too.
func play(ctx context.Context, impl Implementation, c *Case, visit func(*Step, observation, *names) error) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("panic: %v", p)
		}
	}()
	if err := ctx.Err(); err != nil {
		return err
	}
	session, err := impl.Start(ctx, c.Setup)
	if err != nil {
		return fmt.Errorf("start: %w", err)
	}
	defer func() {
		if closeErr := session.Close(); closeErr != nil && err == nil {
			err = fmt.Errorf("close: %w", closeErr)
		}
	}()
	for i, editor := range c.Editors {
		if err := session.Mount(ctx, editor); err != nil {
			return fmt.Errorf("editor %d: %w", i, err)
		}
	}
	bound := newNames(c.raw)
	for i := range c.Steps {
		step := &c.Steps[i]
		obs, err := take(ctx, session, step, bound)
		if err == nil {
			err = visit(step, obs, bound)
		}
		if err != nil {
			return fmt.Errorf("step %d (%s): %w", i, step.label(), err)
		}
	}
	return nil
}

// take performs one step and takes its snapshots.
func take(ctx context.Context, session Session, step *Step, bound *names) (observation, error) {
	var obs observation
	switch {
	case step.Call != "":
		args := json.RawMessage("{}")
		if step.Args != nil {
			args = bound.substitute(step.Args)
		}
		result, err := session.Call(ctx, step.Call, args)
		if err != nil {
			return obs, err
		}
		if !json.Valid(result) {
			return obs, fmt.Errorf("the result is not JSON: %.200q", result)
		}
		obs.result = tidy(result)
	case step.Action.Kind == "mount":
		if err := session.Mount(ctx, *step.Action.Editor); err != nil {
			return obs, err
		}
	default:
		obs.declined = session.Author(ctx, step.Action)
		if errors.Is(obs.declined, ErrUnsupported) {
			return obs, obs.declined
		}
	}
	for _, snap := range step.Snapshots {
		obs.snapshots = append(obs.snapshots, shoot(ctx, session, snap))
	}
	return obs, ctx.Err()
}

func shoot(ctx context.Context, session Session, snap Snapshot) shot {
	text, err := session.Snapshot(ctx, snap.View, snap.ID)
	switch {
	case err != nil:
	case snap.View != Doc:
		return shot{value: quote(text)}
	case json.Valid([]byte(text)):
		return shot{value: tidy([]byte(text))}
	default:
		err = fmt.Errorf("not JSON: %.200q", text)
	}
	return shot{json.RawMessage("null"), fmt.Errorf("%s of %q: %w", snap.View, snap.ID, err)}
}
