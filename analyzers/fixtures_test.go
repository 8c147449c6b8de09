package analyzers_test

import (
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/zeroalloc/zeroalloc/analyzers"
)

// allocationFixtures names the folders of testdata/src that hold allocations and directives.
var allocationFixtures = []string{
	"arguments", "boxing", "callees", "casts", "classes", "closures", "contracts", "decoded", "directives", "funcvalues",
	"generics", "growth", "hard", "heap", "interfaces", "iterators", "panics", "stdlib", "text", "waivers",
}

func TestFixtures(t *testing.T) {
	repo, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range allocationFixtures {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			analysistest.Run(t, repo, allAsOne(t), "./testdata/src/"+name+"/...")
		})
	}
}

// allAsOne joins the analyzers, since analysistest holds a single one to all the expectations of a package.
// It also checks that each kind comes from the analyzer that is documented to report it.
func allAsOne(t *testing.T) *analysis.Analyzer {
	reporterOf := map[string]string{
		"heap": "hotalloc", "box": "hotalloc", "string": "hotalloc", "growth": "hotalloc", "unknown": "hotalloc",
		"closure": "hotclosure", "directive": "hotdirective",
	}
	joined := &analysis.Analyzer{Name: "all", Doc: "run every analyzer"}
	for _, a := range analyzers.All() {
		for _, required := range a.Requires {
			if !slices.Contains(joined.Requires, required) {
				joined.Requires = append(joined.Requires, required)
			}
		}
	}
	joined.Run = func(pass *analysis.Pass) (any, error) {
		for _, a := range analyzers.All() {
			own := *pass
			own.Analyzer = a
			own.Report = func(d analysis.Diagnostic) {
				if reporterOf[d.Category] != a.Name {
					t.Errorf("%s reports the kind %q: %s", a.Name, d.Category, d.Message)
				}
				pass.Report(d)
			}
			if _, err := a.Run(&own); err != nil {
				return nil, err
			}
		}
		return nil, nil
	}
	return joined
}
