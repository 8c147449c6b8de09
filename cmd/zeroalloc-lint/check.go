package main

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/zeroalloc/zeroalloc/internal/checker"
	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
	"github.com/zeroalloc/zeroalloc/internal/load/modules"
	"github.com/zeroalloc/zeroalloc/internal/report/attribution"
	"github.com/zeroalloc/zeroalloc/internal/report/baseline"
	"github.com/zeroalloc/zeroalloc/internal/report/terminal"
)

// A result is the merged report of one run of the engine, or under -modules of several.
type result struct {
	finding.Report
	parts []part
}

// A part is what one run of the engine looked at.
type part struct {
	config buildgraph.Config
	own    []*buildgraph.Package // the given packages, and their imports from the user's modules
}

func (c *command) check(ctx context.Context) (*result, error) {
	defer terminal.Progress(c.stderr, "zeroalloc-lint: compiling and checking; later runs use the build cache")()
	configs, err := c.configs(ctx)
	if err != nil {
		return nil, err
	}
	merged, coverage := new(result), attribution.NewCoverage(c.profile)
	for _, config := range configs {
		var r *checker.Result
		err := c.selfCheck.Guard(ctx, config, func(config buildgraph.Config) (err error) {
			r, err = c.checkerFor(config)(ctx, c.checkOptions(config))
			return err
		})
		if err != nil && config.Dir != c.dir {
			return nil, fmt.Errorf("module in %s: %w", config.Dir, err)
		} else if err != nil {
			return nil, err
		}
		if merged.add(config, r); coverage != nil {
			coverage.Merge(r.Coverage)
		}
	}
	if coverage != nil {
		if merged.Profile, err = coverage.Summary(); err != nil && c.watch { // most edits outdate it
			c.say("-profile: %v", err)
		} else if err != nil {
			return nil, fmt.Errorf("-profile: %w", err)
		}
	}
	merged.Findings = finding.Sort(merged.Findings)
	return merged, nil
}

func (c *command) checkOptions(config buildgraph.Config) checker.Options {
	o := checker.Options{Config: config, Profile: c.profile, Roots: c.report, AllSites: c.all || c.format == "json"}
	o.Graph, o.Ranking, o.Sized = c.baseline != "" || c.top > 0, c.top > 0, c.pacer.expect
	if o.Explain = c.explained; o.Explain.IsValid() && !filepath.IsAbs(o.Explain.Filename) {
		o.Explain.Filename = filepath.Join(c.dir, o.Explain.Filename)
	}
	return o
}

func (c *command) configs(ctx context.Context) ([]buildgraph.Config, error) {
	config := buildgraph.Config{Dir: c.dir, Patterns: c.patterns, Flags: c.buildFlags, Tests: c.tests}
	if c.modules {
		return modules.Under(ctx, config)
	}
	if len(c.patterns) == 0 {
		config.Patterns = []string{"./..."}
	}
	return []buildgraph.Config{config}, nil
}

func (r *result) add(config buildgraph.Config, more *checker.Result) {
	r.Add(more.Report)
	r.parts = append(r.parts, part{config, more.Own()})
}

// scope returns the files of the given packages.
func (r *result) scope() baseline.Scope {
	scope := baseline.Scope{}
	for _, p := range r.parts {
		for _, pkg := range p.own {
			if !pkg.Given {
				continue
			}
			for _, file := range pkg.Files {
				scope.Add(file)
			}
		}
	}
	return scope
}

func (r *result) ownDirs() map[string]bool {
	dirs := map[string]bool{}
	for _, p := range r.parts {
		for _, pkg := range p.own {
			dirs[pkg.Dir] = true
		}
	}
	return dirs
}
