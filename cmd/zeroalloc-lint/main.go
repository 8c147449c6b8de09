// Command zeroalloc-lint proves that functions marked //hot:frame never allocate.
//
// Usage:
//
//	zeroalloc-lint [flags] [packages]
//
// Run zeroalloc-lint -help for the directives, the flags and the exit statuses. The same binary serves
// go vet -vettool.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"

	"github.com/zeroalloc/zeroalloc/internal/checker"
	"github.com/zeroalloc/zeroalloc/internal/front/vet"
	"github.com/zeroalloc/zeroalloc/internal/load/heapprofile"
)

// The exit statuses.
const (
	exitClean     = 0
	exitFindings  = 1
	exitUnchecked = 2
)

func main() {
	pacer := paceCollector()
	if vet.Invoked(os.Args[1:]) {
		vet.Main()
		return
	}
	os.Exit(untilSignal(func(ctx context.Context) int { return run(ctx, os.Args[1:], os.Stdout, os.Stderr, pacer) }))
}

// A command is one run of the linter.
type command struct {
	options
	stdout, stderr io.Writer
	pacer          *pacer
	selfCheck      checker.SelfCheck
	profile        *heapprofile.Profile        // or nil
	checkers       map[string]*checker.Checker // under -watch, by directory
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer, pacer *pacer) (status int) {
	c := &command{stdout: stdout, stderr: stderr, pacer: pacer}
	c.selfCheck.Note = func(note string) { c.say("%s", note) }
	defer c.survive(&status)
	var err error
	c.options, err = parseFlags(args)
	switch {
	case errors.Is(err, flag.ErrHelp):
		_, err = io.WriteString(stdout, help)
	case err != nil:
		err = fmt.Errorf("%w (zeroalloc-lint -help lists the flags)", err)
	case c.version:
		_, err = fmt.Fprintf(stdout, "zeroalloc-lint %s, built with %s\n", linterVersion(), runtime.Version())
	default:
		status, err = c.lint(ctx)
	}
	if err != nil {
		if ctx.Err() == nil {
			c.say("%v", err)
		}
		return exitUnchecked
	}
	return status
}

// say writes a line to standard error.
func (c *command) say(format string, args ...any) {
	fmt.Fprintf(c.stderr, "zeroalloc-lint: "+format+"\n", args...)
}

// survive turns a panic into a message and exitUnchecked. It must be deferred.
func (c *command) survive(status *int) {
	cause := recover()
	if cause == nil {
		return
	}
	*status = exitUnchecked
	c.say("internal error, so nothing was checked: %v", cause)
	if os.Getenv("ZEROALLOC_TRACE") == "" {
		c.say("this is a bug in zeroalloc-lint %s: please report it, with the output under ZEROALLOC_TRACE=1", linterVersion())
	} else {
		c.stderr.Write(debug.Stack())
	}
}

func linterVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
