package main

import (
	"context"
	"flag"
	"io"

	"github.com/stet-engine/stet/conformance"
	"github.com/stet-engine/stet/conformance/engine"
	"github.com/stet-engine/stet/limit"
)

// maxCaseBytes leaves room for a few documents of the largest size in one case.
const maxCaseBytes = 64 << 20

func replayCommand() command {
	return command{
		name:    "replay",
		args:    "[FILE]",
		summary: "Run conformance cases, and print them with what was observed",
		help: `It reads cases as JSON Lines from FILE, or from standard input if there is none
or it is "-". It prints each case again on one line, with the whole result of
every call and the value of every snapshot that the case lists. It compares
nothing. The format is described in docs/conformance.md.`,
		setup: func(*flag.FlagSet) action { return replay },
	}
}

func replay(ctx context.Context, con *console, args []string) error {
	name, err := inputName(args)
	if err != nil {
		return err
	}
	in, err := con.open(name)
	if err != nil {
		return inFile(name, err)
	}
	defer in.Close()
	stream := &caseStream{in: in, out: con.out}
	return inFile(name, conformance.Replay(ctx, engine.Engine{}, stream, stream))
}

// A caseStream bounds what is read between two writes, and so the size of one
// case, however many there are.
type caseStream struct {
	in   io.Reader
	out  io.Writer
	read int
}

func (s *caseStream) Read(p []byte) (int, error) {
	if err := limit.Check("case size", s.read, maxCaseBytes); err != nil {
		return 0, err
	}
	n, err := s.in.Read(p)
	s.read += n
	return n, err
}

func (s *caseStream) Write(p []byte) (int, error) {
	s.read = 0
	return s.out.Write(p)
}
