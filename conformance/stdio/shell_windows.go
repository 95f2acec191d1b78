package stdio

import (
	"os"
	"os/exec"
	"syscall"
)

// shell gives cmd.exe the command line as it is, since Go's quoting is not cmd's.
func shell(command string) *exec.Cmd {
	cmd := exec.Command("cmd.exe")
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /d /s /c "` + command + `"`}
	return cmd
}

func kill(p *os.Process) { _ = p.Kill() }
