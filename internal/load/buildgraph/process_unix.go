//go:build unix

package buildgraph

import (
	"io"
	"os/exec"
	"syscall"
)

// runTree runs cmd in a process group that dies when cmd is cancelled or this process ends.
//
// The group's leader is a shell that kills it if a pipe from this process closes with nothing written.
// A signal handler would miss SIGKILL, and cannot be installed in a host such as golangci-lint.
func runTree(cmd *exec.Cmd) error {
	leader := exec.Command("/bin/sh", "-c", "read finished || kill -s KILL 0")
	leader.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	pipe, err := leader.StdinPipe()
	if err != nil {
		return err
	}
	if err := leader.Start(); err != nil {
		return err
	}
	defer leader.Wait()
	defer io.WriteString(pipe, "\n") // a daemon, such as a compiler cache, may outlive a command that finished
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: leader.Process.Pid}
	cmd.Cancel = pipe.Close
	return cmd.Run()
}
