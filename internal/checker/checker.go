// Package checker checks a program: it is the one analysis behind the command, the analyzers and the editor.
package checker

import (
	"cmp"
	"context"
	"go/token"
	"slices"

	"github.com/zeroalloc/zeroalloc/internal/allocation/sites"
	"github.com/zeroalloc/zeroalloc/internal/callgraph"
	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
	"github.com/zeroalloc/zeroalloc/internal/load/heapprofile"
	"github.com/zeroalloc/zeroalloc/internal/load/machine"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/report/attribution"
	"github.com/zeroalloc/zeroalloc/internal/report/describe"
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
	Hot      bool // with Roots, fill Result.Hot
	AllSites bool // list every site under a call, which reads code that no verdict needs

	// Profile adds its figures to the report, and fails the tolerated lines that allocate too often. It may be nil.
	Profile *heapprofile.Profile

	// Sized is told how many bytes of source the user has in a build, before that is loaded. It may be nil.
	Sized func(sourceBytes int)

	sites.Options
}

// A Result is a report, with what it was made from.
type Result struct {
	finding.Report
	Packages []*buildgraph.Package // the given packages, once for each build that holds them
	Hot      []describe.HotFunc    // only when asked for
	Snapshot *buildgraph.Snapshot  // of the source that was checked

	// Coverage is nil without Options.Profile. Its Summary gives Report.Profile, or says that the profile is
	// foreign or stale.
	Coverage *attribution.Coverage

	uninstantiated map[token.Position]bool // the generic roots that Summary counts as such
}

// Own returns the given packages, and their imports from the user's modules.
func (r *Result) Own() (own []*buildgraph.Package) {
	seen := map[*buildgraph.Package]bool{}
	var visit func(*buildgraph.Package)
	visit = func(pkg *buildgraph.Package) {
		if seen[pkg] || pkg.Standard && !pkg.User {
			return
		}
		seen[pkg] = true
		if pkg.User {
			own = append(own, pkg)
		}
		for _, imported := range pkg.Imports {
			visit(imported)
		}
	}
	for _, pkg := range r.Packages {
		visit(pkg)
	}
	return own
}

// A Checker checks one program again and again. It keeps what it has read of a package for as long as the
// package's build ID stays, and nothing that it has concluded. The zero Checker is ready to use, and is not
// safe for concurrent use.
type Checker struct {
	caches map[string]*cache // by keysOf
	once   bool              // keep nothing, so that each test binary is freed in turn
}

// A cache is what was read for the last check of a build.
type cache struct {
	source  *source.Program
	code    *machine.Program
	indexes callgraph.Indexes
}

// Check checks a program once.
func Check(ctx context.Context, o Options) (*Result, error) {
	return (&Checker{once: true}).Check(ctx, o)
}

// Check builds and checks the packages. An error means that nothing can be said of them.
func (c *Checker) Check(ctx context.Context, o Options) (*Result, error) {
	return buildgraph.WithBuilds(ctx, o.Config, func(builds []*buildgraph.Build) (*Result, error) {
		return c.checkBuilds(ctx, builds, o)
	})
}

func (c *Checker) checkBuilds(ctx context.Context, builds []*buildgraph.Build, o Options) (*Result, error) {
	result, earlier := &Result{uninstantiated: map[token.Position]bool{}, Snapshot: builds[0].Snapshot, Coverage: attribution.NewCoverage(o.Profile)}, c.caches
	c.caches = map[string]*cache{}
	keys := keysOf(builds)
	for _, key := range keys {
		c.caches[key] = earlier[key]
	}
	for i, b := range builds {
		kept := cmp.Or(c.caches[keys[i]], &cache{indexes: callgraph.Indexes{}})
		delete(c.caches, keys[i]) // a panic may leave it half updated
		err := checkBuild(ctx, b, kept, o, result)
		if !c.once && kept.source.Err() == nil { // after a failure, other packages load as empty
			kept.forgetIfChanged(b)
			c.caches[keys[i]] = kept
		}
		if err != nil {
			return nil, err
		}
	}
	result.Findings = finding.Sort(result.Findings)
	slices.SortStableFunc(result.Roots, func(a, b finding.Root) int { return finding.ComparePos(a.Pos, b.Pos) })
	return result, nil
}

// keysOf names each build: "" for the first, which holds the ordinary packages, and otherwise by its main package.
func keysOf(builds []*buildgraph.Build) []string {
	keys := []string{""}
	for _, b := range builds[1:] {
		keys = append(keys, b.Packages[len(b.Packages)-1].Path)
	}
	return keys
}

// forgetIfChanged drops the source that can be edited if any was saved during the check, since what was
// read may then not be the text that its build ID stands for.
func (c *cache) forgetIfChanged(b *buildgraph.Build) {
	if b.Snapshot.Verify() == nil {
		return
	}
	for _, pkg := range c.source.Packages {
		if b.Snapshot.Covers(pkg.Dir) {
			pkg.Forget()
		}
	}
}
