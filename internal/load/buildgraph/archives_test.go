package buildgraph

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

const repository = `
-- go.work --
go 1.26
use ./game
use ./tools
-- game/go.mod --
module game
go 1.26
require dep v1.2.3
replace dep => ../dep
-- dep/go.mod --
module dep
-- dep/sub/sub.go --
package sub
-- dep/internal/hidden/hidden.go --
package hidden
import _ "errors"
-- game/low/low.go --
package low
import _ "dep/sub"
func Add(a, b int) int { return a + b }
-- game/low/low_test.go --
package low
var X int
-- game/low/external_test.go --
package low_test
import _ "game/high"
-- game/high/high.go --
package high
import "game/low"
func Double(a int) int { return low.Add(a, a) }
-- game/internal/a/a.go --
package a
-- game/internal/a/internal/b/b.go --
package b
-- game/onlytests/a_test.go --
package onlytests
-- game/native/native.go --
package native
// static int one(void) { return 1; }
import "C"
func One() int { return int(C.one()) }
-- game/cmd/a/main.go --
package main
import _ "game/high"
func main() {}
-- game/cmd/a/main_test.go --
package main
-- game/cmd/b/main.go --
package main
import _ "game/low"
func main() {}
-- tools/go.mod --
module tools
go 1.26
-- tools/internal/edit/edit.go --
package edit
import _ "game/high"
-- tool.sh --
exec "$@"
`

func writeRepository(t *testing.T, more string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "a (new) répository")
	files, err := txtar.FS(txtar.Parse([]byte(repository + more)))
	if err == nil {
		err = os.CopyFS(dir, files)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

// TestBuildArchives holds the archives that go build gives to those that go list -export names.
func TestBuildArchives(t *testing.T) {
	t.Setenv("ZEROALLOC_GO", "")
	const profile = "-- game/cmd/a/default.pgo --\n"
	for name, test := range map[string]struct {
		patterns, flags, env, files string
		tests, slow                 bool
	}{
		"module with cgo":  {patterns: "./...", env: "GOWORK=off"},
		"workspace":        {patterns: "work"},
		"one program":      {patterns: "./cmd/a"},
		"one library":      {patterns: "./high"},
		"tests":            {patterns: "./... ./onlytests", tests: true},
		"compiler flags":   {patterns: "./high ./low", flags: "-gcflags=-N"},
		"linker flags":     {patterns: "./cmd/b", env: "GOFLAGS=-ldflags=-s"},
		"coverage":         {patterns: "./low", env: "GOFLAGS=-coverpkg=./...", tests: true},
		"dependency":       {patterns: "dep/... strings"},
		"files":            {patterns: "high/high.go"},
		"files with tests": {patterns: "low/low.go low/low_test.go", tests: true},
		"toolexec":         {patterns: "./...", flags: "-toolexec=sh '$DIR/tool.sh'"},
		"profile":          {patterns: "./cmd/a", files: profile, slow: true},
		"profile variants": {patterns: "./cmd/... ./high ./internal/a", files: profile, slow: true},
		"profile, tests":   {patterns: "./cmd/... ./high", files: profile, tests: true, slow: true},
		"wasm":             {patterns: "./high ./cmd/b", env: "GOOS=js GOARCH=wasm", slow: true},
	} {
		t.Run(name, func(t *testing.T) {
			if test.slow && os.Getenv("CI") != "true" {
				t.Skip("compiles the runtime again; set CI=true")
			} else if name == "toolexec" && runtime.GOOS == "windows" {
				t.Skip("the tool is a shell script")
			}
			dir := writeRepository(t, test.files)
			c := Config{Dir: filepath.Join(dir, "game"), Patterns: strings.Fields(test.patterns), Env: strings.Fields(test.env), Tests: test.tests}
			if test.flags != "" {
				c.Flags = []string{strings.ReplaceAll(test.flags, "$DIR", dir)}
			}
			toolchain, err := FindToolchain(t.Context(), c)
			if err != nil {
				t.Fatal(err)
			}
			// First the packages are compiled for buildArchives, and then it finds them in the cache.
			cold := c
			cold.Flags = append([]string{"-export=false"}, c.Flags...)
			built := listAndBuild(t, cold, c, toolchain)
			for i, p := range listAndBuild(t, c, c, toolchain) {
				if isTestMain(p) && p.archive != "" {
					continue // go list and go test give its source different names
				}
				if want := readArchive(t, p, p.Export); !bytes.Equal(readArchive(t, p, p.archive), want) || built[i].archive != p.archive {
					t.Fatalf("%s: got %s and then %s, want %s", p.ImportPath, built[i].archive, p.archive, p.Export)
				}
			}
		})
	}
}

func listAndBuild(t *testing.T, listing, building Config, toolchain Toolchain) []*listed {
	t.Helper()
	all, err := list(t.Context(), listing)
	if err == nil {
		err = buildArchives(t.Context(), building, toolchain, all)
	}
	if err != nil {
		t.Fatal(err)
	}
	return needingArchives(all)
}

var buildIDLine = regexp.MustCompile(`(?m)^build id ".*"$`)

// readArchive leaves out the build ID of a main package, which covers the flags of the linker.
func readArchive(t *testing.T, p *listed, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatalf("%s: %v", p.ImportPath, err)
	}
	if p.Name == "main" {
		return buildIDLine.ReplaceAll(data, nil)
	}
	return data
}

// The compiler refuses some programs that a type checker accepts.
func TestBuildArchivesReportsTheCompiler(t *testing.T) {
	t.Setenv("ZEROALLOC_GO", "")
	dir := writeRepository(t, "-- game/low/bodiless.go --\npackage low\nfunc f()\n")
	c := Config{Dir: filepath.Join(dir, "game"), Patterns: []string{"./..."}}
	all, err := list(t.Context(), Config{Dir: c.Dir, Patterns: c.Patterns, Flags: []string{"-export=false"}})
	if err != nil {
		t.Fatal(err)
	}
	err = buildArchives(t.Context(), c, Toolchain{}, all)
	if err == nil || !regexp.MustCompile(`^package game/low does not build:\n.*bodiless.go:2:6: missing function body$`).MatchString(err.Error()) {
		t.Errorf("got %v", err)
	}
}

func FuzzCacheCopy(f *testing.F) {
	f.Add(`$WORK/b001/_pkg_.a`, `/a cache/12-d`)
	f.Add(`$WORK\b001\_pkg_.a`, `C:\Users\é\12-d`)
	f.Fuzz(func(t *testing.T, from, to string) {
		cacheCopy("cp " + from + " # internal\n")
		gotFrom, gotTo, ok := cacheCopy(fmt.Sprintf("cp %q %q # internal\n", from, to))
		if gotFrom != from || gotTo != to || ok != (from != "" && to != "") {
			t.Errorf("got %q, %q, %v", gotFrom, gotTo, ok)
		}
	})
}
