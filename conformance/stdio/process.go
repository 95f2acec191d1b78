//go:build unix || windows

package stdio

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"time"
)

const (
	patience = time.Minute     // for one reply
	grace    = 5 * time.Second // for an exit, once the input has ended
)

// errExited reports that a program's streams have closed.
var errExited = errors.New("the program exited")

// A process is one run of a program.
type process struct {
	cmd    *exec.Cmd
	in     io.WriteCloser
	out    lineReader
	broken error // why it has been stopped
}

func startProcess(command string, stderr io.Writer) (*process, error) {
	cmd := shell(command)
	cmd.Stderr = stderr
	cmd.WaitDelay = grace
	in, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return &process{cmd: cmd, in: in, out: newLineReader(out)}, nil
}

// ask sends a request, and returns the value or the error of its reply. If no
// reply comes, it stops the process, since later replies would be out of step.
func (p *process) ask(ctx context.Context, req request) (json.RawMessage, error) {
	if p.broken != nil {
		return nil, p.broken
	}
	ctx, cancel := context.WithTimeoutCause(ctx, patience,
		fmt.Errorf("the program did not answer in %v; it must flush its output after each line", patience))
	defer cancel()

	var answer reply
	done := make(chan error, 1)
	go func() { done <- p.exchange(req, &answer) }()
	var err error
	select {
	case err = <-done:
	case <-ctx.Done():
		err = context.Cause(ctx)
	}
	if err == nil {
		return answer.Value, answer.err()
	}

	if err == errExited {
		p.stop()
		err = fmt.Errorf("%w without a reply (%v)", err, p.cmd.ProcessState)
	} else {
		kill(p.cmd.Process)
		p.stop()
	}
	p.broken = err
	return nil, err
}

func (p *process) exchange(req request, answer *reply) error {
	if err := writeLine(p.in, req); err != nil {
		return errExited
	}
	line, err := p.out.next()
	if err == io.EOF {
		return errExited
	}
	if err != nil {
		return err
	}
	dec := json.NewDecoder(strings.NewReader(line))
	dec.DisallowUnknownFields()
	isObject := line[0] == '{' && json.Valid([]byte(line))
	if !isObject || dec.Decode(answer) != nil {
		return fmt.Errorf(`the program wrote %.200q, but a reply is an object with "value", "error", "unsupported" or nothing; logs go to standard error`, line)
	}
	return nil
}

// stop ends the input, and waits for the process to exit or be killed.
func (p *process) stop() {
	if p.broken != nil {
		return
	}
	p.broken = errExited
	p.in.Close()
	timer := time.AfterFunc(grace, func() { kill(p.cmd.Process) })
	defer timer.Stop()
	_ = p.cmd.Wait() // the status stays in ProcessState
}
