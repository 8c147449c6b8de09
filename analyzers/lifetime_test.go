package analyzers_test

import (
	"path/filepath"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/zeroalloc/zeroalloc/analyzers/arenaescape"
	"github.com/zeroalloc/zeroalloc/analyzers/arenausage"
)

func TestLifetimeFixtures(t *testing.T) {
	repo, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	for name, analyzer := range map[string]*analysis.Analyzer{
		"escape": arenaescape.Analyzer, "dangling": arenaescape.Analyzer, "syncpool": arenaescape.Analyzer,
		"views": arenaescape.Analyzer, "usage": arenausage.Analyzer,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			analysistest.Run(t, repo, analyzer, "./testdata/src/"+name)
		})
	}
}
