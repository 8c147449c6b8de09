package callgraph_test

import (
	"go/types"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/callgraph"
	"github.com/zeroalloc/zeroalloc/internal/load/loadtest"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

func isDynamic(instr ir.Instruction) bool {
	call, ok := instr.(*ir.Call)
	return ok && call.Call.StaticCallee() == nil && source.Builtin(&call.Call) == ""
}

// answer spells the targets of a call in order, with a question mark after each guess.
func answer(g *callgraph.Graph, call *ir.Call) string {
	origin := callgraph.ValueOrigin(call.Call.Value)
	var a *callgraph.Answer
	if call.Call.IsInvoke() {
		a = g.Types(origin, call.Call.Value.Type().Underlying().(*types.Interface), call.Call.Method, call.Parent())
	} else {
		a = g.Funcs(origin, call.Call.Signature(), call.Parent())
	}
	var names []string
	for _, t := range a.Targets {
		switch {
		case t.Impl != nil:
			_, name, _ := t.Impl.TypeOrigin()
			names = append(names, name+"?")
		case t.Type != nil:
			names = append(names, typeid.Deref(t.Type).(*types.Named).Obj().Name())
		case t.Guessed:
			names = append(names, t.Func.Name()+"?")
		default:
			names = append(names, t.Func.Name())
		}
	}
	slices.Sort(names)
	if names = slices.Compact(names); a.IsNil() {
		return "nil"
	} else if !a.IsComplete() {
		names = append(names, "incomplete")
	}
	return strings.Join(names, " ")
}

func TestAnswersInAnyOrder(t *testing.T) {
	f := loadtest.Load(t, "./testdata/calls")
	calls := f.Expectations(t, isDynamic)
	for seed := range uint64(8) {
		rand.New(rand.NewPCG(seed, 0)).Shuffle(len(calls), func(i, j int) { calls[i], calls[j] = calls[j], calls[i] })
		g := callgraph.Components(f.Program, callgraph.Indexes{}, nil)[0]
		for _, e := range calls {
			if got := answer(g, e.Instr.(*ir.Call)); got != e.Answer {
				t.Fatalf("%s, in order %d: got %q, want %q", e.Pos, seed, got, e.Answer)
			}
		}
	}
}

func TestCallersAndReachability(t *testing.T) {
	f := loadtest.Load(t, "./testdata/calls")
	g := callgraph.Components(f.Program, callgraph.Indexes{}, nil)[0]
	sites, complete := g.Callers(f.Pkg.Func("jump"))
	if len(sites) != 1 || sites[0].Parent().Name() != "field" || !complete {
		t.Errorf("jump is called at %v (complete: %t), want only in field", sites, complete)
	}
	for name, want := range map[string]bool{"jump": true, "unused": false, "neverStored": false} {
		if got := g.IsReachable(f.Pkg.Func(name)); got != want {
			t.Errorf("%s is reachable: %t", name, got)
		}
	}
}
