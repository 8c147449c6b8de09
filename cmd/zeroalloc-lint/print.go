package main

import (
	"context"
	"os"
	"path/filepath"

	"github.com/zeroalloc/zeroalloc/internal/report/fix"
	"github.com/zeroalloc/zeroalloc/internal/report/output"
	"github.com/zeroalloc/zeroalloc/internal/report/ranking"
	"github.com/zeroalloc/zeroalloc/internal/report/terminal"
	"github.com/zeroalloc/zeroalloc/internal/report/why"
)

// print writes the run to standard output, and its summary to standard error.
func (c *command) print(ctx context.Context, r *result, run output.Run) (err error) {
	o := output.Options{
		Paths:    output.Paths{Dir: c.outputDir(), Own: r.ownDirs()},
		All:      c.all,
		Colour:   terminal.EnableColour(c.stdout),
		Excerpts: terminal.Is(c.stdout),
	}
	switch {
	case c.diff:
		err = c.printDiff(run, o.Paths)
	case c.report && c.format == "text":
		err = output.Contract(c.stdout, run, o)
	case c.top > 0 && c.format == "text":
		run.Top = new(ranking.Best(c.top, run.Findings, r.Graph))
		err = output.Top(c.stdout, run, o)
	default:
		if c.explain(ctx, r, run); c.top > 0 {
			run.Top = new(ranking.Best(c.top, run.Findings, r.Graph))
		}
		err = formats[c.format](c.stdout, run, o)
	}
	if err != nil {
		return err
	}
	for _, gone := range run.Gone {
		c.say("%s", gone.Describe(o.Paths))
	}
	for _, line := range output.ProfileNotes(run.Profile, o.Paths) {
		c.say("%s", line)
	}
	c.say("%s", output.Summary(run))
	return nil
}

// outputDir returns the directory that paths are relative to. GitHub finds a file only by its path from the
// top of the repository, wherever the job's step runs.
func (c *command) outputDir() string {
	if top := os.Getenv("GITHUB_WORKSPACE"); top != "" && (c.format == "github" || c.format == "sarif") {
		if rel, err := filepath.Rel(top, c.dir); err == nil && filepath.IsLocal(rel) {
			return top
		}
	}
	return c.dir
}

// explain adds why values escape. The findings stand without it, so a failure is only mentioned.
func (c *command) explain(ctx context.Context, r *result, run output.Run) {
	for _, p := range r.parts {
		stop := terminal.Progress(c.stderr, "zeroalloc-lint: asking the compiler why values escape")
		err := why.Explain(ctx, p.config, p.own, run.Findings)
		stop()
		if err != nil && ctx.Err() == nil {
			c.say("cannot say why values escape: %v", err)
		}
	}
}

func (c *command) printDiff(run output.Run, paths output.Paths) error {
	changes, stale, err := fix.Plan(run.Findings)
	if err != nil {
		return err
	}
	for _, change := range changes {
		if _, err := c.stdout.Write(change.Diff(paths.Name(change.File))); err != nil {
			return err
		}
	}
	c.sayFixed("-fix would fix", changes, stale)
	return nil
}
