// Package driver puts the engine behind the go/analysis interface.
//
// Three layers of analyzers do that. The survey runs on every package, imports too, and passes a small
// fact upwards. A checker runs the engine once, on a package where the survey found something to check.
// Reporters, the only ones that users see, each print some kinds of what the checker found.
package driver

import (
	"fmt"
	"os"
	"reflect"
	"runtime"
	"strings"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/zeroalloc/zeroalloc/internal/checker"
	"github.com/zeroalloc/zeroalloc/internal/finding"
)

// Checker is the checker for a program that says nothing of itself, such as analysistest or singlechecker.
var Checker = NewChecker(sync.OnceValue(guessHost))

// NewChecker returns an analyzer that runs the engine, for a reporter to require.
// It calls host only while it runs, when the program has read its flags.
func NewChecker(host func() Host) *analysis.Analyzer {
	// Some programs start all packages at once, and each run of the engine holds a whole build.
	running := make(chan struct{}, runtime.GOMAXPROCS(0))
	selfCheck := &checker.SelfCheck{Note: func(note string) { fmt.Fprintln(os.Stderr, "zeroalloc-lint:", note) }}
	return &analysis.Analyzer{
		Name:       "zeroalloccheck",
		Doc:        "check a package once, for all the zeroalloc analyzers",
		Requires:   []*analysis.Analyzer{surveyor},
		ResultType: reflect.TypeFor[*outcome](),
		Run: func(pass *analysis.Pass) (any, error) {
			s, h := pass.ResultOf[surveyor].(*survey), host()
			out := &outcome{forgetsErrors: h.forgetsErrors}
			if s.matters && !h.FactsOnly {
				running <- struct{}{}
				defer func() { <-running }()
				out.diagnostics, out.err = check(pass, s, h, selfCheck)
			}
			return out, nil
		},
	}
}

// An outcome is the result of a checker. It carries the error too: of a required analyzer that fails,
// go vet says only "failed prerequisites".
type outcome struct {
	diagnostics   []diagnostic
	err           error
	forgetsErrors bool
	reportErr     sync.Once
}

// Reporter returns the Run function of an analyzer that reports some kinds.
// That analyzer must require one checker, and nothing else.
func Reporter(kinds finding.Kinds) func(*analysis.Pass) (any, error) {
	return func(pass *analysis.Pass) (any, error) {
		out := pass.ResultOf[pass.Analyzer.Requires[0]].(*outcome)
		if out.err != nil {
			err := fmt.Errorf("cannot check %s: %w", pass.Pkg.Path(), out.err)
			if !out.forgetsErrors {
				return nil, err
			}
			out.reportErr.Do(func() { pass.Reportf(packageClause(pass), "%s: %v", finding.Unknown, err) })
		}
		for _, d := range out.diagnostics {
			if kinds.Has(d.kind) {
				pass.Report(d.Diagnostic)
			}
		}
		return nil, nil
	}
}

// Manual returns the Doc of an analyzer, given its doc.go: the package comment from "name: " on.
func Manual(name, docFile string) string {
	_, comment, _ := strings.Cut(strings.ReplaceAll(docFile, "\r\n", "\n"), "\n// "+name+": ")
	comment, _, _ = strings.Cut(comment, "\npackage ")
	return strings.NewReplacer("\n// ", "\n", "\n//", "\n").Replace(comment)
}
