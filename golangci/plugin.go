// Package golangci is a module plugin for golangci-lint v2. Importing it registers the linter "zeroalloc",
// which reports all that the analyzers in package analyzers do, and has no settings.
//
// Copy .custom-gcl.yml and .golangci.yml from this directory to your project, and run:
//
//	golangci-lint custom
//	./custom-gcl run
package golangci

import (
	"context"
	"fmt"
	"go/build"
	"go/version"
	"os"
	"runtime"
	"strings"

	"github.com/golangci/plugin-module-register/register"
	"golang.org/x/tools/go/analysis"

	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/front/driver"
	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
)

const linterName = "zeroalloc"

func init() { register.Plugin(linterName, newPlugin) }

type plugin struct{}

func newPlugin(settings any) (register.LinterPlugin, error) {
	if _, err := register.DecodeSettings[struct{}](settings); err != nil {
		return nil, fmt.Errorf("%s has no settings, since policy lives in //hot: directives: %w", linterName, err)
	}
	return plugin{}, nil
}

func (plugin) GetLoadMode() string { return register.LoadModeTypesInfo }

func (plugin) BuildAnalyzers() ([]*analysis.Analyzer, error) {
	if err := refuseNewerGo(); err != nil {
		return nil, err
	}
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	checker := driver.NewChecker(func() driver.Host {
		host := driver.Host{Dir: dir}
		// golangci-lint stores its build tags there, but only after it has called BuildAnalyzers.
		if tags := build.Default.BuildTags; len(tags) > 0 {
			host.Flags = []string{"-tags=" + strings.Join(tags, ",")}
		}
		return host
	})
	// golangci-lint puts the analyzer's name before each message, unless that is the linter's name.
	reporter := &analysis.Analyzer{
		Name:     linterName,
		Doc:      "report allocations under //hot:frame functions, and misuse of arenas and pools",
		Requires: []*analysis.Analyzer{checker},
		Run:      reportDistinctly,
	}
	return []*analysis.Analyzer{reporter, cacheKeyAnalyzer()}, nil
}

// refuseNewerGo fails where golangci-lint would drown the cause in type errors from the standard library.
// Any other fault of the toolchain can wait for a package that needs the engine.
func refuseNewerGo() error {
	toolchain, _ := buildgraph.FindToolchain(context.Background(), buildgraph.Config{})
	release := func(v string) string {
		v, _, _ = strings.Cut(v, " ")
		return version.Lang(v)
	}
	if built := release(runtime.Version()); built != "" && version.Compare(release(toolchain.Version), built) > 0 {
		return fmt.Errorf("%s is newer than this golangci-lint, which was built with %s: build it again with %[1]s",
			toolchain.Version, runtime.Version())
	}
	return nil
}

// reportDistinctly numbers the messages that repeat in a package: by default golangci-lint shows only
// three issues with one text.
func reportDistinctly(pass *analysis.Pass) (any, error) {
	seen := map[string]int{}
	numbering := *pass
	numbering.Report = func(d analysis.Diagnostic) {
		seen[d.Message]++
		if n := seen[d.Message]; n > 1 {
			d.Message += fmt.Sprintf(" [%d]", n)
		}
		pass.Report(d)
	}
	return driver.Reporter(finding.AllKinds)(&numbering)
}
