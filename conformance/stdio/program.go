//go:build unix || windows

package stdio

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/stet-engine/stet/conformance"
)

// A Program is a running command as a [conformance.Implementation]. It runs one
// session at a time. If it exits, hangs or breaks the protocol, that case
// fails, and the next starts it again.
type Program struct {
	command string
	stderr  io.Writer
	process *process
}

// Open runs a command line in the system's shell, with its standard error going
// to stderr. It fails unless the program answers an empty case.
func Open(ctx context.Context, command string, stderr io.Writer) (*Program, error) {
	p := &Program{command: command, stderr: stderr}
	session, err := p.Start(ctx, conformance.Setup{})
	if err == nil {
		err = session.Close()
	}
	if err != nil && !errors.Is(err, conformance.ErrUnsupported) {
		p.Close()
		return nil, fmt.Errorf("%s: %w", command, err)
	}
	return p, nil
}

// Close ends the program's input, and kills the program if it does not exit soon.
func (p *Program) Close() {
	if p.process != nil {
		p.process.stop()
	}
}

// Start implements [conformance.Implementation].
func (p *Program) Start(ctx context.Context, setup conformance.Setup) (conformance.Session, error) {
	if p.process == nil || p.process.broken != nil {
		process, err := startProcess(p.command, p.stderr)
		if err != nil {
			return nil, err
		}
		p.process = process
	}
	if _, err := p.process.ask(ctx, request{Op: "start", Setup: setup}); err != nil {
		return nil, err
	}
	return session{p.process}, nil
}

type session struct{ *process }

func (s session) Mount(ctx context.Context, editor conformance.Editor) error {
	_, err := s.ask(ctx, request{Op: "mount", Editor: &editor})
	return err
}

func (s session) Call(ctx context.Context, tool string, args json.RawMessage) (json.RawMessage, error) {
	result, err := s.ask(ctx, request{Op: "call", Tool: tool, Args: args})
	if err == nil && result == nil {
		err = errors.New(`the reply has no "value"`)
	}
	return result, err
}

func (s session) Author(ctx context.Context, action conformance.Action) error {
	_, err := s.ask(ctx, request{Op: "author", Action: action.Raw})
	return err
}

func (s session) Snapshot(ctx context.Context, view conformance.View, id string) (string, error) {
	value, err := s.ask(ctx, request{Op: "snapshot", View: view, ID: id})
	if err != nil || view == conformance.Doc {
		return string(value), err
	}
	var text *string
	if json.Unmarshal(value, &text) != nil || text == nil {
		return "", errors.New(`the reply's "value" is not a string`)
	}
	return *text, nil
}

// Close fails if the program broke during the case. A crash in an author's step
// would otherwise pass for an editor that declines.
func (s session) Close() error {
	_, err := s.ask(context.Background(), request{Op: "close"})
	return err
}
