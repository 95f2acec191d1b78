//go:build unix

package stdio

import (
	"os"
	"os/exec"
	"syscall"
)

// shell returns a command in a process group of its own. So kill reaches what
// the shell has started, and Ctrl-C reaches the runner alone.
func shell(command string) *exec.Cmd {
	cmd := exec.Command("/bin/sh", "-c", command)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return cmd
}

func kill(p *os.Process) { _ = syscall.Kill(-p.Pid, syscall.SIGKILL) }
