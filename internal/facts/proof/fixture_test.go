package proof

import (
	"go/token"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/facts/proof/testdata/fixture"
)

func TestFixturesAreJudged(t *testing.T) {
	prog := newProgram(t, ".")
	cases := 0
	for _, fn := range prog.load("./testdata/fixture").Functions {
		fits := strings.HasPrefix(fn.Name(), "Fits")
		if !fits && !strings.HasPrefix(fn.Name(), "Grows") {
			continue
		}
		cases++
		w := walk{program: prog}
		w.visit(fn, prog.context())
		if w.sites == 0 || fits != (w.unproved == nil) {
			t.Errorf("%s: of %d sites, these are not proved: %v", fn.Name(), w.sites, w.unproved)
		}
	}
	if want := reflect.TypeFor[*fixture.World]().NumMethod(); cases != want {
		t.Errorf("judged %d cases, want %d", cases, want)
	}
}

// A walk asks about every site of a case, and of the callees that build its slices.
type walk struct {
	*program
	sites    int
	unproved []string
}

func (w *walk) visit(fn *ir.Function, c Context) {
	p := New(fn, c)
	for _, instr := range instructions[ir.Instruction](fn) {
		switch instr := instr.(type) {
		case *ir.MapUpdate:
			// A map of the world's is there to keep a key.
			if _, loaded := instr.Map.(*ir.Load); !loaded && fn.Name() != "fillMap" {
				w.record(instr, p.MapStaysSmall(instr) != nil)
			}
		case *ir.BinOp:
			if instr.Op == token.ADD && isString(instr.Type()) {
				w.record(instr, p.StringFits(instr))
			}
		case *ir.Convert:
			if isString(instr.Type()) || isString(instr.X.Type()) {
				w.record(instr, p.StringFits(instr))
			}
		case *ir.Call:
			w.visitCall(p, instr)
		}
	}
	for _, anon := range fn.AnonFuncs {
		w.visit(anon, w.context())
	}
}

func (w *walk) visitCall(p *Prover, call *ir.Call) {
	pkg, _ := calleeName(&call.Call)
	switch {
	case builtinName(&call.Call) == "append":
		w.record(call, p.AppendFits(call))
	case pkg == "strconv":
		w.record(call, p.CallFits(call))
	case pkg != "strings" && pkg != "math" && call.Call.StaticCallee() != nil:
		if callee := w.body(call.Call.StaticCallee()); callee != nil {
			c := w.context()
			c.Param = func(param *ir.Parameter) Bounds {
				return p.Bounds(call.Call.Args[slices.Index(callee.Params, param)], call)
			}
			w.visit(callee, c)
		}
	}
}

func (w *walk) record(instr ir.Instruction, proved bool) {
	w.sites++
	if !proved {
		w.unproved = append(w.unproved, instr.Parent().Prog.Fset.Position(instr.Pos()).String())
	}
}

func TestFixturesAreMeasured(t *testing.T) {
	const worlds = 400
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	for method := range reflect.TypeFor[*fixture.World]().Methods() {
		run := method.Func.Interface().(func(*fixture.World))
		returned, allocated := 0, false
		for seed := uint64(0); seed < worlds && !allocated; seed++ {
			// The runtime's own goroutines allocate now and then, but not twice running.
			allocated = true
			for try := 0; try < 3 && allocated; try++ {
				world := fixture.NewWorld(rand.New(rand.NewPCG(seed, 1)))
				n, ok := mallocs(func() { run(world) })
				if allocated = n > 0; ok {
					returned++
				}
			}
		}
		if returned == 0 || allocated != strings.HasPrefix(method.Name, "Grows") {
			t.Errorf("%s: returned %d times, allocated: %t", method.Name, returned, allocated)
		}
	}
}

// mallocs counts the allocations of f, unless it panics.
func mallocs(f func()) (n uint64, returned bool) {
	defer func() { _ = recover() }()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.Mallocs - before.Mallocs, true
}
