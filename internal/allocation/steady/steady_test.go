package steady_test

import (
	"testing"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/allocation/steady"
	"github.com/zeroalloc/zeroalloc/internal/callgraph"
	"github.com/zeroalloc/zeroalloc/internal/controlflow"
	"github.com/zeroalloc/zeroalloc/internal/facts/constprop"
	"github.com/zeroalloc/zeroalloc/internal/load/loadtest"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

var ruleNames = map[steady.Rule]string{
	0: "always", steady.KeptGrowth: "kept growth", steady.MapGrowth: "map growth", steady.Resize: "resize",
	steady.CacheMiss: "cache miss", steady.PoolMiss: "pool miss", steady.FirstUse: "first use", steady.ErrorPath: "error path",
}

func mayAllocate(instr ir.Instruction) bool {
	switch instr := instr.(type) {
	case *ir.Alloc:
		return instr.Comment() != "varargs"
	case *ir.MakeSlice, *ir.MapUpdate:
		return true
	case *ir.Call:
		return source.Builtin(&instr.Call) == "append"
	}
	return false
}

// Every function of the fixture is hot, so any of them may break what another assumes.
func TestRules(t *testing.T) {
	f := loadtest.Load(t, "./testdata/rules")
	graph := callgraph.Components(f.Program, callgraph.Indexes{}, nil)[0]
	world := constprop.NewWorld(f.Source, graph)
	a := steady.New(f.Program, graph, controlflow.New(f.Program), world, func(*ir.Function) bool { return false })
	root := func(fn *ir.Function) *steady.Func {
		return a.Func(world.Env(fn, constprop.Context{}), steady.RootMemory)
	}
	var hot steady.Hot
	for _, fn := range f.Pkg.Funcs() {
		hot.Funcs = append(hot.Funcs, root(fn))
	}
	for _, e := range f.Expectations(t, mayAllocate) {
		in := root(e.Instr.Parent())
		claims := append(in.Claims(e.Instr), in.Growth(e.Instr)...)
		got := ruleNames[a.Best(claims).Rule]
		for _, c := range claims {
			a.Broken(c.Assumes, hot)
		}
		if after := ruleNames[a.Best(claims).Rule]; after != got {
			got += ", undone"
		}
		if got != e.Answer {
			t.Errorf("%s: got %s, want %s", e.Pos, got, e.Answer)
		}
	}
}
