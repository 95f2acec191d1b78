package stdio

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/stet-engine/stet/conformance"
)

// Serve answers the requests on in with impl, until in ends. A line that is
// not a request gets an error as its reply.
func Serve(ctx context.Context, impl conformance.Implementation, in io.Reader, out io.Writer) error {
	s := server{impl: impl}
	defer s.close()
	lines := newLineReader(in)
	for {
		line, err := lines.next()
		if err == io.EOF {
			return nil
		}
		if err != nil {
			return err
		}
		if err := writeLine(out, newReply(s.answer(ctx, line))); err != nil {
			return err
		}
	}
}

type server struct {
	impl    conformance.Implementation
	session conformance.Session // nil between cases
}

func (s *server) answer(ctx context.Context, line string) (json.RawMessage, error) {
	var req request
	if err := json.Unmarshal([]byte(line), &req); err != nil {
		return nil, fmt.Errorf("the line is not a request: %w", err)
	}
	switch {
	case req.Op == "start":
		return nil, s.start(ctx, req.Setup)
	case req.Op == "close":
		return nil, s.close()
	case s.session == nil:
		return nil, errors.New(`no case has started: send {"op":"start"} first`)
	case req.Op == "mount":
		return nil, s.mount(ctx, req.Editor)
	case req.Op == "call":
		return s.call(ctx, req.Tool, req.Args)
	case req.Op == "author":
		return nil, s.author(ctx, req.Action)
	case req.Op == "snapshot":
		return s.snapshot(ctx, req.View, req.ID)
	}
	return nil, fmt.Errorf("the op %q is not start, mount, call, author, snapshot or close", req.Op)
}

func (s *server) start(ctx context.Context, setup conformance.Setup) error {
	if err := s.close(); err != nil {
		return err
	}
	session, err := s.impl.Start(ctx, setup)
	if err == nil {
		s.session = session
	}
	return err
}

func (s *server) close() error {
	session := s.session
	if session == nil {
		return nil
	}
	s.session = nil
	return session.Close()
}

func (s *server) mount(ctx context.Context, editor *conformance.Editor) error {
	if editor == nil {
		return errors.New(`a mount needs "editor"`)
	}
	return s.session.Mount(ctx, *editor)
}

func (s *server) call(ctx context.Context, tool string, args json.RawMessage) (json.RawMessage, error) {
	if args == nil {
		args = json.RawMessage("{}")
	}
	return s.session.Call(ctx, tool, args)
}

func (s *server) author(ctx context.Context, step json.RawMessage) error {
	action := conformance.Action{Raw: step}
	if err := json.Unmarshal(step, &action); err != nil {
		return fmt.Errorf(`"action" is not an author's step: %w`, err)
	}
	return s.session.Author(ctx, action)
}

func (s *server) snapshot(ctx context.Context, view conformance.View, id string) (json.RawMessage, error) {
	switch view {
	case conformance.Doc:
		doc, err := s.session.Snapshot(ctx, view, id)
		return json.RawMessage(doc), err
	case conformance.HTML, conformance.Source:
		text, err := s.session.Snapshot(ctx, view, id)
		if err != nil {
			return nil, err
		}
		var quoted bytes.Buffer
		err = writeLine(&quoted, text)
		return quoted.Bytes(), err
	}
	return nil, fmt.Errorf("the view %q is not html, source or doc", view)
}
