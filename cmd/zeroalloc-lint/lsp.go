package main

import (
	"context"
	"os"

	"github.com/zeroalloc/zeroalloc/internal/front/lsp"
	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
)

// serve is a language server until the editor ends it.
func (c *command) serve(ctx context.Context) (status int, err error) {
	orderly, err := lsp.Serve(ctx, os.Stdin, c.stdout, lsp.Settings{
		Config:   buildgraph.Config{Dir: c.dir, Patterns: c.patterns, Flags: c.buildFlags, Tests: c.tests},
		Baseline: c.baseline,
		Profile:  c.profileName,
		Frames:   c.frames,
		Version:  linterVersion(),
	})
	if !orderly {
		status = 1 // as the protocol asks
	}
	return status, err
}
