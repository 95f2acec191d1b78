package conformance

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// Update makes the cases that [Load] finds at paths expect what impl does, and
// returns the IDs of those that changed. It rewrites only the result keys and
// the snapshots that a case already lists, and only files in which a case
// changed. Skipped cases stay as they are. If a case cannot be played to its
// end, or a result lacks its envelope, no file is written.
func Update(ctx context.Context, impl Implementation, paths ...string) ([]string, error) {
	cases, err := Load(paths...)
	if err != nil {
		return nil, err
	}
	var changed []string
	files := map[string][]json.RawMessage{}
	dirty := map[string]bool{}
	done := map[string]bool{}
	for _, c := range cases {
		file := filepath.Clean(c.File)
		// Paths may overlap, and a line may hold several cases.
		key := place(file, c.Line) + string(c.raw)
		if done[key] {
			continue
		}
		done[key] = true

		raw, err := refresh(ctx, impl, &c)
		if err != nil {
			return nil, fmt.Errorf("%s: case %q: %w", c.place(), c.ID, err)
		}
		if !equal(c.raw, raw) {
			changed = append(changed, c.name())
			dirty[file] = true
		}
		files[file] = append(files[file], raw)
	}
	for file := range dirty {
		if err := os.WriteFile(file, layOut(file, files[file]), 0o666); err != nil {
			return nil, err
		}
	}
	return changed, nil
}

// refresh returns the case with the observed values in the places it lists.
func refresh(ctx context.Context, impl Implementation, c *Case) (json.RawMessage, error) {
	var seen []observation
	err := play(ctx, impl, c, func(step *Step, obs observation, bound *names) error {
		if step.Call != "" {
			if err := checkEnvelope(obs.result); err != nil {
				return err
			}
		}
		if step.Result == nil {
			obs.result = nil
		} else {
			obs.result = keepIfEqual(step.Result, bound.project(step.Result, obs.result))
		}
		for i, got := range obs.snapshots {
			if got.err != nil {
				return got.err
			}
			obs.snapshots[i].value = keepIfEqual(step.Snapshots[i].Want, got.value)
		}
		seen = append(seen, obs)
		return nil
	})
	if errors.Is(err, ErrUnsupported) {
		return compact(c.raw), nil
	}
	if err != nil {
		return nil, err
	}
	return c.rewrite(seen), nil
}

// keepIfEqual keeps the file's spelling of a value that has not changed.
func keepIfEqual(want, got json.RawMessage) json.RawMessage {
	if equal(want, got) {
		return want
	}
	return got
}

// layOut writes compact cases as the text of a file: JSON Lines if its name
// says so, and otherwise an array with one editor or step a line.
func layOut(file string, cases []json.RawMessage) []byte {
	if hasExt(file, ".jsonl") {
		return join("", cases, "\n", "\n")
	}
	texts := make([]json.RawMessage, len(cases))
	for i, raw := range cases {
		fields, _ := parseObject(raw)
		for j, f := range fields {
			if elems, _ := parseArray(f.value); len(elems) > 0 && (f.key == "editors" || f.key == "steps") {
				fields[j].value = join("[\n  ", elems, ",\n  ", "\n]")
			}
		}
		texts[i] = fields.encode()
	}
	return join("[\n", texts, ",\n", "\n]\n")
}
