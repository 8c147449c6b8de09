package constprop_test

import (
	"fmt"
	"go/constant"
	"testing"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/callgraph"
	"github.com/zeroalloc/zeroalloc/internal/facts/constprop"
	"github.com/zeroalloc/zeroalloc/internal/load/loadtest"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

func load(t *testing.T) (loadtest.Fixture, *constprop.World) {
	f := loadtest.Load(t, "./testdata/values")
	return f, constprop.NewWorld(f.Source, callgraph.Components(f.Program, callgraph.Indexes{}, nil)[0])
}

func isProbe(instr ir.Instruction) bool {
	call, ok := instr.(*ir.Call)
	return ok && call.Call.StaticCallee() != nil && call.Call.StaticCallee().Object() != nil && call.Call.StaticCallee().Object().Name() == "probe"
}

func spell(env *constprop.Env, probe *ir.Call) string {
	switch v := env.Argument(probe.Call.Args[0], probe); {
	case !env.IsLive(probe.Block()):
		return "dead"
	case v.Const != nil:
		return v.Const.String()
	case v.Func != nil:
		return v.Func.Name()
	case v.Nil == constprop.IsNil:
		return "nil"
	case v.Bounds != nil:
		return fmt.Sprintf("len %d to %d, room %d", v.Bounds.Len.Min, v.Bounds.Len.Max, v.Bounds.Room)
	}
	return "unknown"
}

// Each function is given 3 for a parameter that is called three.
func TestValues(t *testing.T) {
	f, world := load(t)
	for _, e := range f.Expectations(t, isProbe) {
		var c constprop.Context
		for _, p := range e.Instr.Parent().Params {
			if c.Args = append(c.Args, constprop.Value{}); p.Name() == "three" {
				c.Args[len(c.Args)-1].Const = constant.MakeInt64(3)
			}
		}
		if got := spell(world.Env(e.Instr.Parent(), c), e.Instr.(*ir.Call)); got != e.Answer {
			t.Errorf("%s: got %s, want %s", e.Pos, got, e.Answer)
		}
	}
}

func TestRecursionHasFewContexts(t *testing.T) {
	f, world := load(t)
	fn := f.Pkg.Func("descend")
	var call *ir.Call
	for instr := range source.Instructions(fn) {
		if c, ok := instr.(*ir.Call); ok {
			call = c
		}
	}
	seen := map[*constprop.Env]bool{}
	for env := world.Env(fn, constprop.Context{Args: []constprop.Value{{Const: constant.MakeInt64(0)}}}); !seen[env] && len(seen) < 100; {
		seen[env] = true
		env = world.Env(fn, constprop.Context{Args: []constprop.Value{env.Argument(call.Call.Args[0], call)}})
	}
	if len(seen) < 2 || len(seen) > 10 {
		t.Errorf("a counter that grows for ever makes %d contexts", len(seen))
	}
}
