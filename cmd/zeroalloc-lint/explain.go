package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
	"github.com/zeroalloc/zeroalloc/internal/report/output"
)

// explainLine says why one line passes or fails, and returns the exit status for that line alone.
func (c *command) explainLine(ctx context.Context) (status int, err error) {
	line := c.checkOptions(buildgraph.Config{}).Explain
	text, err := os.ReadFile(line.Filename)
	if err != nil {
		return 0, fmt.Errorf("-explain: %w", err)
	}
	if lines := len(slices.Collect(bytes.Lines(text))); line.Line > lines {
		return 0, fmt.Errorf("-explain: %s has only %s", c.explained.Filename, output.Count(lines, "line"))
	}
	r, err := c.check(ctx)
	if err != nil {
		return 0, err
	}
	for _, f := range r.Findings {
		if f.Pos.Filename != line.Filename || f.Pos.Line != line.Line {
			continue
		}
		if status = exitFindings; !finding.Allocations.Has(f.Kind) || f.Measured != nil {
			r.Explanations = append(r.Explanations, finding.Explanation{Pos: f.Pos, Text: f.Kind.String() + ": " + f.Message, Details: f.Chain})
		}
	}
	if len(r.Explanations) == 0 {
		r.Explanations = []finding.Explanation{{Pos: line, Text: "is not checked: no marked function reaches it, or a waiver or a witness ends the search before it"}}
	}
	return status, output.Explanations(c.stdout, r.Explanations, output.Options{Paths: output.Paths{Dir: c.dir, Own: r.ownDirs()}})
}
