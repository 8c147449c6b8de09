package buildgraph_test

import (
	"os"
	"path/filepath"
	"runtime/pprof"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
)

const module = `
-- go.mod --
module m
go 1.26
require dep v1.2.3
replace dep => ./dep
-- dep/go.mod --
module dep
-- dep/sub/sub.go --
package sub
-- low/low.go --
package low
import _ "dep/sub"
-- low/debug.go --
//go:build debug
package low
-- low/low_test.go --
package low
-- low/external_test.go --
package low_test
import _ "m/high"
-- high/high.go --
package high
import _ "m/low"
-- plain/plain.go --
package plain
-- onlytests/a_test.go --
package onlytests
-- cmd/a/main.go --
package main
import _ "m/high"
func main() {}
-- cmd/b/main.go --
package main
import _ "m/low"
func main() {}
`

// write returns a directory with the module, and the files of another archive.
func write(t *testing.T, more string) string {
	t.Helper()
	files, err := txtar.FS(txtar.Parse([]byte(module + more)))
	dir := t.TempDir()
	if err == nil {
		err = os.CopyFS(dir, files)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func load(t *testing.T, c buildgraph.Config) []*buildgraph.Build {
	t.Helper()
	builds, err := buildgraph.Load(t.Context(), c)
	if err != nil {
		t.Fatal(err)
	}
	for _, b := range builds {
		for i, p := range b.Packages {
			if p.Index != i || b.Package(p.Path) != p || strings.Contains(p.Path, " ") {
				t.Errorf("package %d is %q, with index %d", i, p.Path, p.Index)
			}
			for _, imported := range p.Imports {
				if imported.Index >= i || b.Packages[imported.Index] != imported || !slices.Contains(imported.Importers, p) {
					t.Errorf("%s is not linked to its import %s", p.Path, imported.Path)
				}
			}
		}
	}
	return builds
}

func paths(packages []*buildgraph.Package, keep func(*buildgraph.Package) bool) string {
	var all []string
	for _, p := range packages {
		if keep(p) {
			all = append(all, p.Path)
		}
	}
	slices.Sort(all)
	return strings.Join(all, " ")
}

func given(p *buildgraph.Package) bool      { return p.Given }
func user(p *buildgraph.Package) bool       { return p.User }
func outsideStd(p *buildgraph.Package) bool { return !p.Standard }

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestPlainBuild(t *testing.T) {
	builds := load(t, buildgraph.Config{Dir: write(t, ""), Patterns: []string{"./cmd/a"}, Flags: []string{"-tags=debug"}})
	expect(t, "builds", len(builds), 1)
	b := builds[0]
	low, sub := b.Package("m/low"), b.Package("dep/sub")
	expect(t, "given", paths(b.Packages, given), "m/cmd/a")
	expect(t, "user's", paths(b.Packages, user), "m/cmd/a m/high m/low")
	expect(t, "dependents", paths(low.Dependents(), outsideStd), "m/cmd/a m/high m/low")
	expect(t, "tagged file", low.Files[0], filepath.Join(low.Dir, "debug.go"))
	expect(t, "language", low.GoVersion, "go1.26")
	expect(t, "default language", sub.GoVersion, "go1.16")
	expect(t, "trimmed", sub.Trimmed, "dep@v1.2.3/sub")
}

func TestTestVariants(t *testing.T) {
	builds := load(t, buildgraph.Config{Dir: write(t, ""), Patterns: []string{"./low", "./high", "./plain", "./onlytests"}, Tests: true})
	byGiven := map[string]*buildgraph.Build{}
	for i, b := range builds {
		byGiven[paths(b.Packages, given)] = b
		expect(t, "is a test", b.Test, i > 0)
	}
	plain, test := builds[0], byGiven["m/low m/low_test"]
	if len(builds) != 3 || test == nil || byGiven["m/onlytests"] == nil {
		t.Fatalf("got builds for %v", byGiven)
	}
	expect(t, "files without tests", len(plain.Package("m/low").Files), 1)
	expect(t, "files with tests", len(test.Package("m/low").Files), 2)
	expect(t, "import of the variant", test.Package("m/high").Imports["m/low"], test.Package("m/low"))
	expect(t, "variant is compiled again", test.Package("m/low").Archive != plain.Package("m/low").Archive, true)
}

func TestProfileWithTwoMains(t *testing.T) {
	if os.Getenv("CI") != "true" {
		t.Skip("compiles the runtime again; set CI=true")
	}
	dir := write(t, "-- cmd/a/default.pgo --\n")
	builds := load(t, buildgraph.Config{Dir: dir, Patterns: []string{"./cmd/...", "./high", "./low", "./plain"}})
	if len(builds) != 2 {
		t.Fatalf("got %d builds, want 2", len(builds))
	}
	expect(t, "without the profile", paths(builds[0].Packages, outsideStd), "dep/sub m/cmd/b m/low m/plain")
	expect(t, "with the profile", paths(builds[1].Packages, outsideStd), "dep/sub m/cmd/a m/high m/low")
	expect(t, "given with the profile", paths(builds[1].Packages, given), "m/cmd/a m/high m/low")
	expect(t, "is a test", builds[1].Test, false)
	expect(t, "compiled twice", builds[0].Package("m/low").Archive != builds[1].Package("m/low").Archive, true)
}

// go list applies a profile only once go build has seen it, which must not change what we check.
func TestNewProfileIsApplied(t *testing.T) {
	if os.Getenv("CI") != "true" {
		t.Skip("compiles the runtime again; set CI=true")
	}
	var profile strings.Builder // it holds the time, and so is in no cache
	if err := pprof.StartCPUProfile(&profile); err != nil {
		t.Skip(err)
	}
	pprof.StopCPUProfile()
	c := buildgraph.Config{Dir: write(t, ""), Patterns: []string{"./cmd/b"}}
	save(t, filepath.Join(c.Dir, "cmd/b/default.pgo"), profile.String())
	before := load(t, c)[0].Package("m/low").Archive
	if _, err := c.Go(t.Context(), "build", "-o", os.DevNull, "./cmd/b"); err != nil {
		t.Fatal(err)
	}
	expect(t, "archive after go build", load(t, c)[0].Package("m/low").Archive, before)
}

func TestFailures(t *testing.T) {
	dir := write(t, `-- types/a.go --
package types
var _ int = ""
-- syntax/a.go --
package syntax
func {
-- imports/a.go --
package imports
import _ "m/missing"
-- above/a.go --
package above
import _ "m/types"
-- empty/README --
`)
	for name, c := range map[string]struct {
		dir, pattern, env, want string
	}{
		"type error":        {dir, "./types", "", "package m/types does not build:\ntypes"},
		"error in import":   {dir, "./above", "", "package m/types does not build"},
		"syntax error":      {dir, "./syntax", "", "a.go:2"},
		"missing import":    {dir, "./imports", "", "m/missing"},
		"no match":          {dir, "./empty/...", "", "matched no packages"},
		"no Go files":       {dir, "./empty", "", "no Go files"},
		"missing directory": {filepath.Join(dir, "nowhere"), ".", "", "nowhere"},
		"flag as a pattern": {dir, "-n", "", "-n"},
		"other target":      {dir, "./plain", "GOOS=linux GOARCH=riscv64", "linux/riscv64 is not supported"},
	} {
		_, err := buildgraph.Load(t.Context(), buildgraph.Config{Dir: c.dir, Patterns: []string{c.pattern, "m/plain"}, Env: strings.Fields(c.env)})
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want an error with %q", name, err, c.want)
		}
	}
}

func TestBuildID(t *testing.T) {
	c := buildgraph.Config{Dir: write(t, ""), Patterns: []string{"./high", "./plain"}}
	before, again := load(t, c)[0], load(t, c)[0]
	save(t, filepath.Join(c.Dir, "dep/sub/sub.go"), "package sub // only a comment is new\n")
	after := load(t, c)[0]
	for path, changes := range map[string]bool{"dep/sub": true, "m/low": true, "m/high": true, "m/plain": false} {
		expect(t, path+" with no edit", again.Package(path).BuildID, before.Package(path).BuildID)
		expect(t, path+" changes", after.Package(path).BuildID != before.Package(path).BuildID, changes)
	}
}

func save(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}
