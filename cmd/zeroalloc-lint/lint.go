package main

import (
	"context"
	"errors"
	"fmt"
	"go/token"
	"os"
	"path/filepath"

	"github.com/zeroalloc/zeroalloc/internal/report/atomicfile"
	"github.com/zeroalloc/zeroalloc/internal/report/baseline"
	"github.com/zeroalloc/zeroalloc/internal/report/fix"
	"github.com/zeroalloc/zeroalloc/internal/report/output"
)

// lint checks the packages, does what the flags ask with the findings, and returns the exit status.
func (c *command) lint(ctx context.Context) (status int, err error) {
	if c.dir, err = filepath.Abs(c.dir); err != nil {
		return 0, err
	}
	if info, err := os.Stat(c.dir); err != nil || !info.IsDir() {
		return 0, fmt.Errorf("-C %s: no such directory", c.dir)
	}
	switch {
	case c.lsp:
		return c.serve(ctx)
	case c.watch:
		return exitUnchecked, c.lintOnEachSave(ctx)
	}
	return c.lintOnce(ctx)
}

func (c *command) lintOnce(ctx context.Context) (status int, err error) {
	if err := c.readProfile(); err != nil {
		return 0, err
	}
	if c.explained.IsValid() {
		return c.explainLine(ctx)
	}
	known, err := c.readBaseline() // first, so that a damaged one is refused before a long build
	if err != nil {
		return 0, err
	}
	result, err := c.check(ctx)
	if err == nil && c.fix && !c.diff {
		result, err = c.applyFixes(ctx, result, known)
	}
	if err != nil {
		return 0, err
	}
	if c.updateBaseline {
		entries, err := known.Update(result.Report, result.scope())
		if err != nil {
			return 0, err
		}
		c.say("%s now holds %s", c.baseline, output.Count(entries, "finding"))
	}
	run := result.against(known)
	if err := c.print(ctx, result, run); err != nil {
		return 0, err
	}
	if len(run.Findings) > 0 {
		return exitFindings, nil
	}
	return exitClean, nil
}

// readBaseline returns nil if there is to be none.
func (c *command) readBaseline() (*baseline.File, error) {
	if c.baseline == "" {
		return nil, nil
	}
	name := filepath.Clean(c.baseline)
	if !filepath.IsAbs(name) {
		name = filepath.Join(c.dir, name)
	}
	return baseline.Read(name, c.updateBaseline)
}

// against returns what is left to report beside a baseline, which may be nil.
func (r *result) against(known *baseline.File) output.Run {
	run := output.Run{Report: r.Report, Version: linterVersion()}
	if known == nil {
		return run
	}
	fresh, hidden, gone := known.Filter(r.Report, r.scope())
	run.Findings, run.Baselined = fresh, hidden
	for _, e := range gone {
		run.Gone = append(run.Gone, output.Gone{Pos: token.Position{Filename: known.Name, Line: e.Line}, Kind: e.Kind, Func: e.Func, Expr: e.Expr})
	}
	return run
}

// applyFixes rewrites the files and checks them again, so that what is reported is true of the new code.
func (c *command) applyFixes(ctx context.Context, r *result, known *baseline.File) (*result, error) {
	changes, stale, err := fix.Plan(r.against(known).Findings)
	if err != nil {
		return nil, err
	}
	var written []fix.Change
	for _, change := range changes {
		switch err := change.Write(); {
		case errors.Is(err, atomicfile.ErrChanged):
			stale = append(stale, change.File)
		case err != nil:
			return nil, err
		default:
			written = append(written, change)
		}
	}
	c.sayFixed("fixed", written, stale)
	if len(written)+len(stale) == 0 {
		return r, nil
	}
	return c.check(ctx)
}

func (c *command) sayFixed(verb string, changes []fix.Change, stale []string) {
	for _, file := range stale {
		c.say("%s has changed since it was checked, and is left alone: run again to fix it", output.Paths{Dir: c.dir}.Name(file))
	}
	fixed := 0
	for _, change := range changes {
		fixed += change.Fixed
	}
	c.say("%s %s in %s", verb, output.Count(fixed, "finding"), output.Count(len(changes), "file"))
}
