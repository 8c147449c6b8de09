package main

import (
	"path/filepath"

	"github.com/zeroalloc/zeroalloc/internal/buildgraph"
	"github.com/zeroalloc/zeroalloc/internal/engine"
	"github.com/zeroalloc/zeroalloc/internal/output"
)

func (c *command) lint() (status int, err error) {
	dir, err := filepath.Abs(c.dir)
	if err != nil {
		return 0, err
	}
	result, err := engine.Check(engine.Options{Config: buildgraph.Config{Dir: dir, Patterns: c.patterns, Flags: c.buildFlags, Tests: c.tests}})
	if err != nil {
		return 0, err
	}
	if err := output.Text(c.stdout, result.Findings, output.Options{Paths: output.Paths{Dir: dir}, All: c.all}); err != nil {
		return 0, err
	}
	c.say("%s", output.Summary(output.Run{Report: result.Report}))
	if len(result.Findings) > 0 {
		return exitFindings, nil
	}
	return exitClean, nil
}
