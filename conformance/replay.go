package conformance

import (
	"context"
	"fmt"
	"io"
)

// Replay reads cases from in and writes each to out as soon as it has run, one
// a line, with the whole observed result on every call and the observed value
// in every snapshot that the input lists. All other keys are kept.
//
// Replay compares nothing. From the input's results it reads only names, and
// it prints named values by name. An author's action that the editor declines
// changes nothing, and a snapshot that cannot be taken, as of an editor that
// is not there, is null. Replay stops at a case that it cannot read or play,
// with an error that gives the line.
func Replay(ctx context.Context, impl Implementation, in io.Reader, out io.Writer) error {
	for c, err := range scan(in, "") {
		if err != nil {
			return err
		}
		var seen []observation
		err := play(ctx, impl, &c, func(step *Step, obs observation, bound *names) error {
			if step.Call != "" {
				obs.result = bound.byName(bound.adopt(step.Result, obs.result))
			}
			seen = append(seen, obs)
			return nil
		})
		if err != nil {
			return fmt.Errorf("%s: case %q: %w", c.place(), c.ID, err)
		}
		if _, err := out.Write(append(c.rewrite(seen), '\n')); err != nil {
			return err
		}
	}
	return nil
}
