package op

import (
	"go/types"
	"slices"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

func TestModelMatchesArena(t *testing.T) {
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedTypes}, ArenaPath)
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatalf("cannot load package arena: %v", err)
	}
	var exported []string
	scope := loaded[0].Types.Scope()
	for _, name := range scope.Names() {
		switch obj := scope.Lookup(name); obj.(type) {
		case *types.Func:
			if obj.Exported() {
				exported = append(exported, name)
			}
		case *types.TypeName:
			for method := range types.NewMethodSet(types.NewPointer(obj.Type())).Methods() {
				if obj.Exported() && method.Obj().Exported() {
					exported = append(exported, typeid.Short(method.Obj().(*types.Func)))
				}
			}
		}
	}
	listed := slices.Concat(arenaAPI[:]...)
	for _, name := range exported {
		if !slices.Contains(listed, name) {
			t.Errorf("arena.%s is not in arenaAPI: say there what it does to lifetimes", name)
		}
	}
	for _, name := range listed {
		if !slices.Contains(exported, name) {
			t.Errorf("arenaAPI lists %s, which package arena does not export", name)
		}
	}
}

func TestUnlistedFunctions(t *testing.T) {
	for name, want := range map[string]Op{"Intern": Unknown, "Arena.Shrink": Unknown, "Arena.bump": None, "region.Reset": None} {
		if got := Named(ArenaPath, name); got != want {
			t.Errorf("%s has operation %d, want %d", name, got, want)
		}
	}
}
