package machine_test

import (
	"slices"
	"testing"

	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
	"github.com/zeroalloc/zeroalloc/internal/load/machine"
)

func TestReuseGivesTheSameSymbols(t *testing.T) {
	var names []string // of every build so far, so that one that should be gone is looked up too
	definitions := func(p *machine.Program) (all []string) {
		for _, name := range names {
			for _, f := range p.FuncsNamed(name) {
				all = append(all, name+" in "+f.CompiledIn().Path)
			}
		}
		return all
	}
	var reused *machine.Program
	for _, patterns := range [][]string{{game}, {shapes}, {game}, {"sort", "strings"}, {"strings", "sort"}, {"strings", "sort", game}} {
		b := loadBuild(t, buildgraph.Config{Patterns: patterns})
		fresh, err := machine.Load(b, nil)
		if err != nil {
			t.Fatal(err)
		}
		if reused, err = machine.Load(b, reused); err != nil {
			t.Fatal(err)
		}
		for _, pkg := range b.Packages {
			for _, f := range fresh.FuncsIn(pkg) {
				names = append(names, f.Name)
			}
		}
		if got, want := definitions(reused), definitions(fresh); len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("%s: the %d definitions differ from the %d of a fresh load", patterns, len(got), len(want))
		}
	}
}
