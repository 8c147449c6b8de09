package buildgraph

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Config says which packages to load, and how they are built.
type Config struct {
	Dir      string   // where the go command runs; "" is the current directory
	Patterns []string // as for go build
	Flags    []string // build flags, such as -tags=debug
	Env      []string // added to the environment of the process
	Tests    bool     // also load each package as go test compiles it

	AllowUntested bool // accept a Go release that is newer than those we have tested
}

// Go runs the go command and returns its standard output. The command, and every process that it starts,
// ends when ctx does or when this process does, by whatever cause.
func (c Config) Go(ctx context.Context, args ...string) ([]byte, error) {
	out, _, err := c.run(ctx, args)
	return out, err
}

func (c Config) run(ctx context.Context, args []string) (stdout []byte, stderr string, err error) {
	if _, err := os.Stat(cmp.Or(c.Dir, ".")); err != nil {
		return nil, "", err
	}
	// A go command that is killed leaves its work directory behind.
	temp, err := os.MkdirTemp(os.Getenv("GOTMPDIR"), "zeroalloc")
	if err == nil {
		temp, err = filepath.Abs(temp)
	}
	if err != nil {
		return nil, "", err
	}
	defer os.RemoveAll(temp)

	cmd := exec.CommandContext(ctx, cmp.Or(os.Getenv("ZEROALLOC_GO"), "go"), args...)
	cmd.Dir = c.Dir
	cmd.Env = append(append(cmd.Environ(), "GOTMPDIR="+temp), c.Env...)
	var out, messages bytes.Buffer
	cmd.Stdout, cmd.Stderr = &out, &messages
	err = runTree(cmd)
	stderr = strings.TrimSpace(messages.String())
	switch _, exited := errors.AsType[*exec.ExitError](err); {
	case ctx.Err() != nil:
		return nil, "", context.Cause(ctx)
	case exited && stderr != "":
		return out.Bytes(), stderr, errors.New(stderr)
	case err != nil:
		return out.Bytes(), stderr, fmt.Errorf("running go %s: %w", args[0], err)
	}
	return out.Bytes(), stderr, nil
}

// buildFlags returns the flags for any command that compiles. Coverage is off, whatever GOFLAGS says:
// its counters are in no program that ships, and the source that it makes is not the user's.
func (c Config) buildFlags() []string {
	return append([]string{"-buildvcs=false", "-coverpkg=", "-cover=false"}, c.Flags...)
}
