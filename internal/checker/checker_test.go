package checker

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
)

func TestCacheHoldsOnlyWhatIsCurrent(t *testing.T) {
	dir := t.TempDir()
	write := func(name, text string) {
		t.Helper()
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	const world = "package world\n\nvar Kept *int\n\nfunc Step() { Kept = new(int) %s\n}\n"
	write("go.mod", "module game\n")
	write("game.go", "package game\n\nimport (\n\t\"game/world\"\n\t\"unicode/utf8\"\n)\n\n//hot:frame\nfunc Update() { world.Step(); utf8.RuneLen(0) }\n")
	var c Checker
	o := Options{Config: buildgraph.Config{Dir: dir, Patterns: []string{"./..."}}}
	check := func(comment string) (files int) {
		t.Helper()
		write("world/world.go", fmt.Sprintf(world, comment))
		if r, err := c.Check(t.Context(), o); err != nil || len(r.Findings) != 1 {
			t.Fatalf("%+v, %v", r, err)
		}
		for range c.caches[""].source.Fset.Iterate {
			files++
		}
		return files
	}
	if first, second := check("// 1"), check("// 2"); first != second {
		t.Errorf("the file set grew from %d to %d", first, second)
	}

	// A check reads a waiver that was saved after the build, and is cancelled. Then the edit is undone.
	write("world/world.go", fmt.Sprintf(world, "// 3"))
	builds, err := buildgraph.Load(t.Context(), o.Config)
	if err != nil {
		t.Fatal(err)
	}
	library := c.caches[""].source.Package("unicode/utf8")
	write("world/world.go", fmt.Sprintf(world, "//hot:allow heap -- for a moment"))
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := c.checkBuilds(cancelled, builds, o); err == nil {
		t.Error("a cancelled check gives a result")
	}
	if check("// 3"); c.caches[""].source.Package("unicode/utf8") != library {
		t.Error("a cancelled check has dropped a library")
	}
}
