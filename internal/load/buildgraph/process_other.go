//go:build !unix && !windows

package buildgraph

import "os/exec"

func runTree(cmd *exec.Cmd) error { return cmd.Run() }
