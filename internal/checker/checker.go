// Package checker checks a program: it is the one analysis behind the command, the analyzers and the editor.
package checker

import (
	"cmp"
	"context"
	"slices"

	"github.com/zeroalloc/zeroalloc/internal/allocation/sites"
	"github.com/zeroalloc/zeroalloc/internal/callgraph"
	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
	"github.com/zeroalloc/zeroalloc/internal/load/heapprofile"
	"github.com/zeroalloc/zeroalloc/internal/load/machine"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/report/attribution"
)

// Options says what to check, and how much to tell of it.
type Options struct {
	buildgraph.Config

	// PackageView is the view of go vet and golangci-lint: only the given package counts as the user's
	// code, and its importers, which are out of sight, may supply values to it.
	PackageView bool

	Roots    bool // fill Report.Roots, which takes a search from each root
	Graph    bool // fill Report.Graph
	Ranking  bool // and add what ranking needs to it, which takes another look at each function on it
	AllSites bool // list every site under a call, which reads code that no verdict needs

	// Profile adds its figures to the report, and fails the tolerated lines that allocate too often. It may be nil.
	Profile *heapprofile.Profile

	sites.Options
}

// A Result is a report, with what it was made from.
type Result struct {
	finding.Report
	Packages []*buildgraph.Package // the given packages, once for each build that holds them

	// Coverage is nil without Options.Profile. Its Summary gives Report.Profile, or says that the profile is
	// foreign or stale.
	Coverage *attribution.Coverage
}

// A Checker checks one program again and again. It keeps what it has read of a package for as long as the
// package's build ID stays, and nothing that it has concluded. The zero Checker is ready to use, and is not
// safe for concurrent use.
type Checker struct {
	caches map[string]*cache // by the last package of a build, which for a test binary is its main
}

// A cache is what was read for the last check of a build.
type cache struct {
	source  *source.Program
	code    *machine.Program
	indexes callgraph.Indexes
}

// Check checks a program once.
func Check(ctx context.Context, o Options) (*Result, error) { return new(Checker).Check(ctx, o) }

// Check builds and checks the packages. An error means that nothing can be said of them.
func (c *Checker) Check(ctx context.Context, o Options) (*Result, error) {
	return buildgraph.WithBuilds(ctx, o.Config, func(builds []*buildgraph.Build) (*Result, error) {
		result, earlier := &Result{Coverage: attribution.NewCoverage(o.Profile)}, c.caches
		c.caches = map[string]*cache{}
		for _, b := range builds {
			var key string
			if b.Test {
				key = b.Packages[len(b.Packages)-1].Path
			}
			kept := cmp.Or(earlier[key], &cache{indexes: callgraph.Indexes{}})
			if err := checkBuild(ctx, b, kept, o, result); err != nil {
				return nil, err // and what was read may be of two versions of a file, so it is dropped
			}
			if err := b.Snapshot.Verify(); err != nil {
				return nil, err
			}
			if !b.Test || len(earlier) > 0 { // a single run keeps no test binary alive
				c.caches[key] = kept
			}
		}
		result.Findings = finding.Sort(result.Findings)
		slices.SortStableFunc(result.Roots, func(a, b finding.Root) int { return finding.ComparePos(a.Pos, b.Pos) })
		return result, nil
	})
}
