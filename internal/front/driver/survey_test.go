package driver

import (
	"maps"
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"
)

// writeTree writes files, by their slash-separated names, to a new directory.
func writeTree(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// analyze runs an analyzer on every package that config loads, and returns the actions by package ID.
func analyze(t *testing.T, a *analysis.Analyzer, config packages.Config) map[string]*checker.Action {
	t.Helper()
	config.Mode, config.Tests = packages.LoadAllSyntax|packages.NeedModule, true
	loaded, err := packages.Load(&config, "./...")
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatal("loading failed: ", err)
	}
	graph, err := checker.Analyze([]*analysis.Analyzer{a}, loaded, &checker.Options{SanityCheck: true})
	if err != nil {
		t.Fatal(err)
	}
	actions := map[string]*checker.Action{}
	for _, action := range graph.Roots {
		actions[action.Package.ID] = action
	}
	return actions
}

const goMod = "module m\n\ngo 1.26\n"

func TestSurveyFindsWhatMatters(t *testing.T) {
	actions := analyze(t, surveyor, packages.Config{Dir: writeTree(t, map[string]string{
		"go.mod":           goMod,
		"plain/p.go":       "package plain\nimport _ \"fmt\"\n// hot: this is prose\n",
		"root/p.go":        "package root\n//hot:frame\nfunc F() {}\n",
		"root/p_test.go":   "package root\n",
		"caller/p.go":      "package caller\nimport _ \"m/root\"\nfunc G[T any]() {}\nvar _ = G[int]\n",
		"miss/p.go":        "package miss\n// hot:frame\nfunc F() {}\n",
		"tested/p.go":      "package tested\n",
		"tested/p_test.go": "package tested\n//hot:frame\nfunc F() {}\n",
		"contract/p.go":    "package contract\n//hot:frame\ntype F func()\n",
		"between/p.go":     "package between\nimport _ \"m/contract\"\n",
		"above/p.go":       "package above\nimport _ \"m/between\"\n",
		"above/p_test.go":  "package above\n",
		"generic/p.go":     "package generic\ntype T[E any] struct{}\n//hot:frame\nfunc (*T[E]) M() {}\n",
		"instance/p.go":    "package instance\nimport \"m/generic\"\nvar _ generic.T[int]\n",
		"noinstance/p.go":  "package noinstance\nimport _ \"m/generic\"\n",
		"pool/p.go":        "package pool\nimport \"sync\"\nvar P sync.Pool\n",
		"pooluser/p.go":    "package pooluser\nimport _ \"m/pool\"\n",
	})})
	type verdict struct{ matters, testsMatter bool }
	for id, want := range map[string]verdict{
		"m/plain":                  {},
		"m/root":                   {true, false},
		"m/root [m/root.test]":     {true, false},
		"m/caller":                 {},
		"m/miss":                   {true, false},
		"m/tested":                 {},
		"m/tested [m/tested.test]": {true, true},
		"m/above":                  {true, false},
		"m/above [m/above.test]":   {true, true},
		"m/above.test":             {},
		"m/instance":               {true, false},
		"m/noinstance":             {},
		"m/pool":                   {true, false},
		"m/pooluser":               {true, false},
	} {
		s := actions[id].Result.(*survey)
		if got := (verdict{s.matters, s.testsMatter}); got != want {
			t.Errorf("%s: got %+v, want %+v", id, got, want)
		}
	}
}

func TestFactFollowsEverySourceBelow(t *testing.T) {
	base := map[string]string{
		"go.mod":    goMod,
		"top/p.go":  "package top\nimport _ \"m/mid\"\n",
		"mid/p.go":  "package mid\nimport _ \"m/leaf\"\n",
		"leaf/p.go": "package leaf\n",
	}
	factWith := func(name, text string) summary {
		files := maps.Clone(base)
		files[name] = text
		top := analyze(t, surveyor, packages.Config{Dir: writeTree(t, files)})["m/top"]
		var fact summary
		if !top.PackageFact(top.Package.Types, &fact) {
			t.Fatal("no fact: ", top.Err)
		}
		return fact
	}
	original := factWith("leaf/README", "")
	if factWith("leaf/README", "text") != original {
		t.Error("the fact depends on the directory, or on a file that is no source")
	}
	for name, text := range map[string]string{"leaf/p.go": "package leaf // edited\n", "leaf/a.s": "\n", "leaf/a.h": "\n"} {
		if factWith(name, text) == original {
			t.Errorf("the fact ignores %s", name)
		}
	}
}
