package driver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/zeroalloc/zeroalloc/internal/checker"
	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
)

// check runs the engine on the package of a pass.
func check(pass *analysis.Pass, s *survey, host Host, selfCheck *checker.SelfCheck) (diagnostics []diagnostic, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	// go list -cover gives the host the files that the cover tool made, which declare its counters.
	if slices.ContainsFunc(pass.Pkg.Scope().Names(), func(name string) bool { return strings.HasPrefix(name, "goCover_") }) {
		return nil, errors.New("it was loaded with coverage counters: take -cover out of GOFLAGS")
	}
	if s.err != nil {
		return nil, s.err
	}
	sources := slices.DeleteFunc(slices.Clone(s.sources), func(f source) bool {
		return isTestFile(f.path) && !s.testsMatter
	})
	if len(sources) == 0 {
		return nil, errors.New("its files are not on disk")
	}
	config := buildConfig(pass, sources, host)
	config.Tests = s.testsMatter
	var result *checker.Result
	err = selfCheck.Guard(context.Background(), config, func(guarded buildgraph.Config) (err error) {
		config = guarded
		result, err = checker.Check(context.Background(), checker.Options{Config: config, PackageView: true})
		return err
	})
	if err != nil {
		return nil, err
	}
	pkg, err := sameBuild(result.Packages, pass.Pkg.Name(), sources, s.imports)
	if err != nil {
		return nil, fmt.Errorf("the go command gives another build than the one being analyzed: %w "+
			"(save all files, and put any build flags in GOFLAGS)", err)
	}

	findings, files := result.Findings, newFileIndex(pass)
	if config.Tests {
		if findings, err = ownFindings(result, pkg, files, config); err != nil {
			return nil, err
		}
	}
	for _, f := range findings {
		diagnostics = append(diagnostics, files.diagnostic(f))
	}
	return diagnostics, nil
}

// buildConfig returns how to make the go command load the package that the host has loaded.
func buildConfig(pass *analysis.Pass, sources []source, host Host) buildgraph.Config {
	dir := filepath.Dir(sources[0].path)
	config := buildgraph.Config{Dir: cmp.Or(host.Dir, moduleRoot(dir)), Flags: host.Flags, Patterns: []string{dir}}
	path := strings.TrimSuffix(pass.Pkg.Path(), "_test")
	if path == "command-line-arguments" {
		config.Patterns = nil
		for _, s := range sources {
			config.Patterns = append(config.Patterns, s.path)
		}
	}
	// analysistest loads a tree with no go.mod as a GOPATH, and does not say so in our environment.
	inModule := pass.Module != nil && pass.Module.Path != "" || InStandardLibrary(path, dir)
	if src, ok := sourceRoot(path, dir); ok && !inModule && os.Getenv("GO111MODULE") != "off" {
		config.Env = []string{"GO111MODULE=off", "GOPATH=" + filepath.Dir(src)}
	}
	return config
}

// moduleRoot returns the root of the module that holds dir, or else dir. Users mostly run the go command
// there, and so a relative path in a build flag most likely starts there.
func moduleRoot(dir string) string {
	for root := dir; root != filepath.Dir(root); root = filepath.Dir(root) {
		if _, err := os.Stat(filepath.Join(root, "go.mod")); err == nil {
			return root
		}
	}
	return dir
}

// ownFindings picks the findings of pkg from those of a test binary. The engine checks a package and its
// external test package together, but the host asks about each in turn.
func ownFindings(result *checker.Result, pkg *buildgraph.Package, files *fileIndex, config buildgraph.Config) ([]finding.Finding, error) {
	findings := slices.DeleteFunc(slices.Clone(result.Findings), func(f finding.Finding) bool {
		name := f.Pos.Filename
		return isTestFile(name) && !files.holds(f.Pos) && filepath.Dir(name) == pkg.Dir
	})
	isExternalTest := strings.HasSuffix(pkg.Name, "_test") && isTestFile(pkg.Files[0])
	elsewhere := func(f finding.Finding) bool { return !files.holds(f.Pos) }
	hasPlainBuild := slices.ContainsFunc(result.Packages, func(p *buildgraph.Package) bool {
		return len(p.Files) > 0 && !slices.ContainsFunc(p.Files, isTestFile)
	})
	if !isExternalTest || !hasPlainBuild || !slices.ContainsFunc(findings, elsewhere) {
		return findings, nil
	}

	// The tested package reports what it has on its own. The rest is caused by a test, which may be this one.
	config.Tests = false
	plain, err := checker.Check(context.Background(), checker.Options{Config: config, PackageView: true})
	if err != nil {
		return nil, err
	}
	type key struct {
		place string
		kind  finding.Kind
	}
	reported := map[key]bool{}
	for _, f := range plain.Findings {
		reported[key{f.Pos.String(), f.Kind}] = true
	}
	return slices.DeleteFunc(findings, func(f finding.Finding) bool { return reported[key{f.Pos.String(), f.Kind}] }), nil
}
