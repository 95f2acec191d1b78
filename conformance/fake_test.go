package conformance

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
)

// A fake is an implementation whose editors hold plain strings. Its tool
// "echo" answers with its arguments, so a case can script any result.
type fake struct {
	setup   Setup
	editors []Editor
	args    []string // of each call, as they arrived
	actions []Action
	open    int // sessions not yet closed
}

type fakeSession struct {
	*fake
	text map[string]string
}

func (f *fake) Start(_ context.Context, setup Setup) (Session, error) {
	if setup.Options != nil {
		return nil, fmt.Errorf("%w: no options here", ErrUnsupported)
	}
	f.setup = setup
	f.open++
	return fakeSession{f, map[string]string{}}, nil
}

func (s fakeSession) Mount(_ context.Context, e Editor) error {
	switch e.File {
	case "":
	case "bad.html":
		return errors.New("cannot be opened")
	default:
		return fmt.Errorf("%w: no files here", ErrUnsupported)
	}
	s.editors = append(s.editors, e)
	s.text[e.ID] = e.HTML + string(e.Doc)
	return nil
}

func (s fakeSession) Call(_ context.Context, tool string, args json.RawMessage) (json.RawMessage, error) {
	s.args = append(s.args, string(args))
	switch tool {
	case "echo":
		return args, nil
	case "garble":
		return []byte(`{"ok":`), nil
	case "lose":
		return nil, errors.New("connection lost")
	case "panic":
		panic("boom")
	}
	return []byte(`{"ok":true}`), nil
}

func (s fakeSession) Author(_ context.Context, a Action) error {
	s.actions = append(s.actions, a)
	switch a.Kind {
	case "edit":
		s.text[a.ID] += a.Text
	case "source-edit":
		s.text[a.ID] = a.HTML
	case "steps":
		return errors.New("locked")
	default:
		return fmt.Errorf("%w: no %s here", ErrUnsupported, a.Kind)
	}
	return nil
}

func (s fakeSession) Snapshot(_ context.Context, view View, id string) (string, error) {
	text, ok := s.text[id]
	if !ok {
		return "", errors.New("no such editor")
	}
	if view == Source {
		return "", fmt.Errorf("%w: no source here", ErrUnsupported)
	}
	return text, nil
}

func (s fakeSession) Close() error {
	s.open--
	return nil
}

func mustRead(t *testing.T, text string) []Case {
	t.Helper()
	cases, err := Read(strings.NewReader(text), "t.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	return cases
}

// withSteps is a case with an HTML editor "a" and a JSON editor "j".
func withSteps(steps ...string) string {
	return `{"id":"t","editors":[{"id":"a","html":"<p>"},{"id":"j","doc":{"z":1,"a":[2]}}],"steps":[` + strings.Join(steps, ",") + `]}`
}

// echo is a step that gets one result and wants another.
func echo(got, want string) string {
	return `{"call":"echo","args":` + got + `,"result":` + want + `}`
}
