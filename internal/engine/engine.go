// Package engine checks a program: it is the one analysis behind the command and the analyzers.
package engine

import (
	"errors"

	"github.com/zeroalloc/zeroalloc/internal/buildgraph"
	"github.com/zeroalloc/zeroalloc/internal/finding"
)

// Options says what to check.
type Options struct {
	buildgraph.Config

	// PackageView is the view of go vet and golangci-lint: only the given package counts as the user's
	// code, and its importers, which are out of sight, may supply values to it.
	PackageView bool

	// Roots asks for Report.Roots, which takes a walk for each root.
	Roots bool
}

// A Result is a report, with what it was made from.
type Result struct {
	finding.Report
	Packages []*buildgraph.Package // the given packages, once for each build that holds them
}

// Check builds and checks the packages. An error means that nothing can be said of them.
func Check(o Options) (*Result, error) {
	if _, err := buildgraph.Load(o.Config); err != nil {
		return nil, err
	}
	return nil, errors.New("the walk is not linked in")
}
