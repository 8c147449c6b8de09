package driver

import (
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/analysistest"
	"golang.org/x/tools/go/packages"

	"github.com/zeroalloc/zeroalloc/internal/finding"
)

const allocating = "package m\nvar last *[4]int\n//hot:frame\nfunc F() { last = new([4]int) } // want `^heap: `\n"

func reporterFor(host Host) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name: "reporter", Doc: "report all kinds",
		Requires: []*analysis.Analyzer{NewChecker(func() Host { return host })},
		Run:      Reporter(finding.AllKinds),
	}
}

func TestAnalysistestLayouts(t *testing.T) {
	t.Run("module", func(t *testing.T) {
		analysistest.Run(t, writeTree(t, map[string]string{"go.mod": goMod, "p.go": allocating}), reporterFor(Host{}), ".")
	})
	t.Run("GOPATH", func(t *testing.T) {
		dir := writeTree(t, map[string]string{
			"src/m/p.go":   allocating,
			"src/m/use.go": "package m\nimport _ \"lib\"\n",
			"src/lib/p.go": "package lib\n",
		})
		analysistest.Run(t, dir, reporterFor(Host{}), "m")
	})
}

func TestAnotherBuildIsAnError(t *testing.T) {
	dir := writeTree(t, map[string]string{
		"go.mod":     goMod,
		"p.go":       "package m\nimport _ \"m/lib\"\n//hot:frame\nfunc F() {}\n",
		"on.go":      "//go:build on\n\npackage m\n",
		"off.go":     "//go:build !off\n\npackage m\n",
		"lib/p.go":   "package lib\n",
		"lib/tag.go": "//go:build below\n\npackage lib\n",
	})
	for tag, want := range map[string]string{
		"on":    "it lacks on.go",
		"off":   "it also has off.go",
		"below": "the files of m/lib, or of a package that it imports, differ",
	} {
		flags := []string{"-tags=" + tag}
		config := packages.Config{Dir: dir, BuildFlags: flags}
		if err := analyze(t, reporterFor(Host{}), config)["m"].Err; err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("tag %s unknown to the engine: got error %v, want %q", tag, err, want)
		}
		if err := analyze(t, reporterFor(Host{Flags: flags}), config)["m"].Err; err != nil {
			t.Errorf("tag %s known to the engine: %v", tag, err)
		}
	}
}

func TestUnsavedFileIsAnError(t *testing.T) {
	onDisk := []source{{filepath.Join("a", "p.go"), digest{1}}}
	if err := sameFiles(onDisk, []source{{filepath.Join("b", "p.go"), digest{1}}}); err != nil {
		t.Error(err)
	}
	if err := sameFiles(onDisk, []source{{onDisk[0].path, digest{2}}}); err == nil || err.Error() != "p.go differs" {
		t.Errorf("got %v", err)
	}
}

func TestFailureReachesEachHost(t *testing.T) {
	config := packages.Config{Dir: writeTree(t, map[string]string{"go.mod": goMod, "p.go": allocating})}
	broken := []string{"-nonsense"}
	if action := analyze(t, reporterFor(Host{Flags: broken}), config)["m"]; action.Err == nil {
		t.Error("the failure was not returned")
	}
	action := analyze(t, reporterFor(Host{Flags: broken, forgetsErrors: true}), config)["m"]
	if len(action.Diagnostics) != 1 || !strings.HasPrefix(action.Diagnostics[0].Message, "unknown: cannot check m: ") {
		t.Errorf("a host that forgets errors got the diagnostics %v", action.Diagnostics)
	}
	if action := analyze(t, reporterFor(Host{Flags: broken, FactsOnly: true}), config)["m"]; action.Err != nil {
		t.Errorf("the engine ran for facts only: %v", action.Err)
	}
}
