// Package why explains what forces a value to the heap, from the compiler's escape analysis log.
// It only adds to findings that stand without it.
package why

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
)

// Explain sets Why in the findings that lie in the packages, which were loaded with c.
//
// It compiles only the packages that hold a finding worth explaining, and none that imports them. The go
// command caches each log, so a package is compiled again only when it or its imports have changed.
func Explain(ctx context.Context, c buildgraph.Config, packages []*buildgraph.Package, findings []finding.Finding) error {
	packageOf := map[string]string{}
	for _, p := range packages {
		for _, file := range p.Files {
			packageOf[file] = p.Path
		}
	}
	wanted := map[string][]*finding.Finding{}
	tests := false
	for i, f := range findings {
		if path, ok := packageOf[f.Pos.Filename]; ok && f.Why == nil && escapes(f) {
			wanted[path] = append(wanted[path], &findings[i])
			tests = tests || strings.HasSuffix(f.Pos.Filename, "_test.go")
		}
	}
	if len(wanted) == 0 {
		return nil
	}
	log, err := compile(ctx, c, slices.Sorted(maps.Keys(wanted)), tests)
	if err != nil {
		return err
	}
	for path, escapes := range parseLog(log) {
		index := newIndex(escapes)
		for _, f := range wanted[path] {
			f.Why = index.explain(*f)
		}
	}
	return nil
}

// escapes reports whether f is an allocation in the user's own code that the stack could have spared.
func escapes(f finding.Finding) bool {
	if f.Kind != finding.Heap && f.Kind != finding.Box && f.Kind != finding.Closure || len(f.Sites) == 0 {
		return false
	}
	for _, always := range []string{"go ", "defer ", "make(chan "} {
		if strings.HasPrefix(f.Expr, always) {
			return false
		}
	}
	site := f.Sites[0].Pos
	return site.Filename == f.Pos.Filename && site.Line == f.Pos.Line
}

// compile returns the compiler's log for the packages.
func compile(ctx context.Context, c buildgraph.Config, paths []string, tests bool) (string, error) {
	var patterns []string
	for _, path := range paths {
		switch {
		case strings.TrimSuffix(path, "_test") == "command-line-arguments":
			patterns = append(patterns, c.Patterns...)
		case tests:
			patterns = append(patterns, strings.TrimSuffix(path, "_test"))
		default:
			patterns = append(patterns, path)
		}
	}
	c.Patterns, c.Tests = patterns, tests
	return c.CompilerLog(ctx, "-m=2")
}
