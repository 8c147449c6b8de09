package main

import (
	"context"
	"io"
	"slices"

	"github.com/zeroalloc/zeroalloc/internal/checker"
	"github.com/zeroalloc/zeroalloc/internal/front/watch"
	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
	"github.com/zeroalloc/zeroalloc/internal/report/output"
	"github.com/zeroalloc/zeroalloc/internal/report/terminal"
)

const clearScreen = "\x1b[H\x1b[2J"

// lintOnEachSave prints what a single run would, again after each change, until ctx is done.
func (c *command) lintOnEachSave(ctx context.Context) error {
	w, err := watch.New()
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	c.checkers = map[string]*checker.Checker{}
	isWatched := false
	w.Run(ctx, func(ctx context.Context, changed []string) {
		if !isWatched || slices.ContainsFunc(changed, func(path string) bool { return !watch.IsSource(path) }) {
			if err := w.Add(c.inputs(ctx)); err != nil {
				stop(err)
			}
			isWatched = ctx.Err() == nil
		}
		c.announce(changed)
		var status int
		defer c.survive(&status)
		_, err := c.lintOnce(ctx)
		if ctx.Err() != nil {
			return
		} else if err != nil {
			c.say("%v", err)
		}
		c.say("watching for changes")
	}, stop)
	return context.Cause(ctx)
}

func (c *command) inputs(ctx context.Context) watch.Inputs {
	all := watch.Inputs{Trees: []string{c.dir}}
	all.AddFiles(c.dir, c.baseline, c.profileName)
	configs, _ := c.configs(ctx) // the check reports a failure
	for _, config := range configs {
		in := watch.InputsOf(ctx, config)
		all.Trees, all.Files = append(all.Trees, in.Trees...), append(all.Files, in.Files...)
	}
	return all
}

// announce parts the output of a check from that of the last.
func (c *command) announce(changed []string) {
	if len(changed) == 0 {
		return
	}
	if terminal.EnableColour(c.stdout) {
		io.WriteString(c.stdout, clearScreen)
	}
	what := output.Count(len(changed), "file")
	if len(changed) == 1 {
		what = output.Paths{Dir: c.dir}.Name(changed[0])
	}
	c.say("%s changed", what)
}

// checkerFor returns the function that checks a configuration. Under -watch it keeps what it has read.
func (c *command) checkerFor(config buildgraph.Config) func(context.Context, checker.Options) (*checker.Result, error) {
	if !c.watch {
		return checker.Check
	}
	if c.checkers[config.Dir] == nil {
		c.checkers[config.Dir] = new(checker.Checker)
	}
	return c.checkers[config.Dir].Check
}
