package checker

import (
	"fmt"
	"go/ast"
	"go/token"
	"path/filepath"
	"slices"
	"testing"

	"github.com/zeroalloc/zeroalloc/internal/callgraph"
	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

// Each empty block gets a statement that the type checker skips and package ir panics on, as it would on new syntax.
func TestSourceThatCannotBeBuiltIsUnknown(t *testing.T) {
	builds, err := buildgraph.Load(t.Context(), buildgraph.Config{Dir: "testdata/unbuilt", Patterns: []string{"."}})
	if err != nil {
		t.Fatal(err)
	}
	check := func(damage bool) (found []string) {
		kept := &cache{source: source.NewProgram(builds[0], nil), indexes: callgraph.Indexes{}}
		for _, pkg := range kept.source.Packages {
			for i := 0; damage && !pkg.Standard && i < len(pkg.Compiled); i++ {
				for n := range ast.Preorder(pkg.Syntax()[i]) {
					if block, ok := n.(*ast.BlockStmt); ok && len(block.List) == 0 {
						block.List = []ast.Stmt{&ast.BadStmt{From: block.Lbrace, To: block.Rbrace}}
					}
				}
			}
		}
		result := &Result{uninstantiated: map[token.Position]bool{}}
		if err := checkBuild(t.Context(), builds[0], kept, Options{}, result); err != nil {
			t.Fatal(err)
		}
		for _, f := range result.Findings {
			found = append(found, fmt.Sprintf("%s:%d %s", filepath.Base(f.Pos.Filename), f.Pos.Line, f.Kind))
		}
		slices.Sort(found)
		return slices.Compact(found)
	}
	if got, want := check(false), []string{"game.go:39 heap"}; !slices.Equal(got, want) {
		t.Errorf("whole: got %q, want %q", got, want)
	}
	want := []string{
		"game.go:11 unknown", "game.go:17 unknown", // the two functions
		"game.go:21 growth", "game.go:26 growth", // nothing is excused without source
		"game.go:29 unknown", "game.go:39 heap",
		"game.go:8 unknown", // the initializer
	}
	if got := check(true); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
