//go:build unix

package main

import (
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

// TestChildrenEnd stops the linter while a child of the go command, a -toolexec, holds a named pipe open.
func TestChildrenEnd(t *testing.T) {
	if err := buildBinary(); err != nil {
		t.Fatal(err)
	}
	for _, sent := range []syscall.Signal{syscall.SIGTERM, syscall.SIGINT, syscall.SIGKILL} {
		t.Run(sent.String(), func(t *testing.T) {
			must := func(err error) {
				t.Helper()
				if err != nil {
					t.Fatal(err)
				}
			}
			dir, temp := t.TempDir(), t.TempDir()
			fifo, tool := filepath.Join(dir, "fifo"), filepath.Join(dir, "tool")
			must(syscall.Mkfifo(fifo, 0o600))
			must(os.WriteFile(tool, []byte("#!/bin/sh\ntrap '' INT TERM\nsleep 100 >\"$FIFO\"\n"), 0o700))
			must(os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module game\n"), 0o600))
			must(os.WriteFile(filepath.Join(dir, "game.go"), []byte("package game\n"), 0o600))
			lint := exec.Command(filepath.Join(binDir, "zeroalloc-lint"), "-C", dir)
			lint.Env = append(lint.Environ(), "GOFLAGS=-toolexec="+tool, "FIFO="+fifo, "GOTMPDIR="+temp)
			// A test that a script runs in the background would pass on its indifference to interrupts.
			signal.Notify(make(chan os.Signal, 1), os.Interrupt)
			err := lint.Start()
			signal.Reset(os.Interrupt)
			must(err)

			pipe, err := os.Open(fifo) // it waits for the writer
			must(err)
			defer pipe.Close()
			must(lint.Process.Signal(sent))
			if lint.Wait(); lint.ProcessState.Sys().(syscall.WaitStatus).Signal() != sent {
				t.Errorf("the linter ended with %v", lint.ProcessState)
			}
			hung := time.AfterFunc(time.Minute, func() { t.Error("a child ran on") })
			defer hung.Stop()
			_, err = io.ReadAll(pipe)
			must(err)
			if left, _ := os.ReadDir(temp); len(left) > 0 && sent != syscall.SIGKILL {
				t.Errorf("temporary files are left: %v", left)
			}
		})
	}
}
