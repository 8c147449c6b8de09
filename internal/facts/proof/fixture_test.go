package proof

import (
	"go/token"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/facts/proof/testdata/fixture"
	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
	"github.com/zeroalloc/zeroalloc/internal/load/machine"
	"github.com/zeroalloc/zeroalloc/internal/load/runtimefn"
)

func TestFixturesAreJudged(t *testing.T) {
	prog := newProgram(t, ".")
	buffers := stackBuffers(t)
	cases := 0
	for _, fn := range prog.load("./testdata/fixture").Functions {
		fits := strings.HasPrefix(fn.Name(), "Fits")
		if !fits && !strings.HasPrefix(fn.Name(), "Grows") {
			continue
		}
		cases++
		w := walk{program: prog, buffers: buffers}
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
	buffers  map[fileLine]int64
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
				w.record(instr, p.MapStaysSmall(instr))
			}
		case *ir.BinOp:
			if instr.Op == token.ADD && isString(instr.Type()) {
				w.record(instr, w.stringFits(p, instr))
			}
		case *ir.Convert:
			if isString(instr.Type()) || isString(instr.X.Type()) {
				w.record(instr, w.stringFits(p, instr))
			}
		case *ir.Call:
			w.visitCall(p, instr)
		}
	}
	for _, anon := range fn.AnonFuncs {
		w.visit(anon, w.context())
	}
}

type fileLine struct {
	file string
	line int
}

// stackBuffers returns the smallest buffer that a string operation gets on each line of the fixtures.
func stackBuffers(t *testing.T) map[fileLine]int64 {
	builds, err := buildgraph.Load(t.Context(), buildgraph.Config{Patterns: []string{"./testdata/fixture"}})
	if err != nil {
		t.Fatal(err)
	}
	code, err := machine.Load(builds[0], nil)
	if err != nil {
		t.Fatal(err)
	}
	buffers := map[fileLine]int64{}
	for _, f := range code.FuncsIn(builds[0].Package(reflect.TypeFor[fixture.World]().PkgPath())) {
		for _, c := range f.Body().Calls {
			if effect, _ := c.Leaf(); effect == runtimefn.Concat || effect == runtimefn.ConvertString {
				if size, ok := buffers[fileLine{f.Base, c.Line}]; !ok || c.StackBuffer() < size {
					buffers[fileLine{f.Base, c.Line}] = c.StackBuffer()
				}
			}
		}
	}
	return buffers
}

func (w *walk) stringFits(p *Prover, instr ir.Instruction) bool {
	at := instr.Parent().Prog.Fset.Position(instr.Pos())
	buffer, isCall := w.buffers[fileLine{filepath.Base(at.Filename), at.Line}]
	return !isCall || p.StringFits(instr, buffer)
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
