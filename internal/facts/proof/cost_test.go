package proof

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"runtime"
	"strings"
	"testing"
	"weak"

	"honnef.co/go/tools/go/ir"
	"honnef.co/go/tools/go/ir/irutil"
)

// longFunctions are shapes of generated code. In each, # numbers the repeats of the step.
var longFunctions = []struct {
	name, start, step string
	fits              bool
}{
	{"conditional", "b := q.out[:0]", "if m[#%64] != 0 { b = append(b, 1, m[#%64]) }", false},
	{"straight", "b := make([]byte, 0, 1<<20)", "b = append(b, xs[#])", true},
	{"guarded", "b := q.out", "if len(b) < cap(b) { b = append(b, xs[#]) }", true},
	{"guarded field", "var b []byte", "if len(q.out) < cap(q.out) { q.out = append(q.out, xs[#]) }", true},
	{"unguarded field", "var b []byte", "if xs[#] > 0 { q.out = append(q.out, 1) }", false},
	{"calls", "b := q.out[:0]", "if m[#%64] != 0 { b = append(put(b, xs[#]), 0) }", false},
	{"loops", "b := q.out[:0:cap(q.out)]", "for _, x := range xs[#:] { b = append(b, x) }", false},
}

func longFunction(t testing.TB, start, step string, n int) (*ir.Function, Context) {
	var text strings.Builder
	text.WriteString("package p\ntype queue struct{ out []byte }\nfunc put(b []byte, x byte) []byte { return append(b, x) }\n")
	text.WriteString("func f(q *queue, m *[64]byte, xs []byte) []byte {\n" + start + "\n")
	for i := range n {
		text.WriteString(strings.ReplaceAll(step, "#", fmt.Sprint(i)) + "\n")
	}
	// Not by loadSource, which has the compiler go through it too.
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "p.go", text.String()+"return b\n}\n", 0)
	if err != nil {
		t.Fatal(err)
	}
	pkg, _, err := irutil.BuildPackage(new(types.Config), fset, types.NewPackage("p", "p"), []*ast.File{file}, 0)
	if err != nil {
		t.Fatal(err)
	}
	return pkg.Func("f"), newProgram(t, "").context()
}

// askAll asks about every call as the linter does, and returns how many appends fit.
func askAll(p *Prover) (fitting int) {
	for _, call := range instructions[*ir.Call](p.fn) {
		if p.AppendFits(call) {
			fitting++
		} else if builtinName(&call.Call) == "" {
			p.Bounds(call.Call.Args[0], call)
			p.FittingAppends(call)
		}
	}
	return fitting
}

func TestCostIsLinear(t *testing.T) {
	const short, long = 200, 2000
	for _, shape := range longFunctions {
		t.Run(shape.name, func(t *testing.T) {
			var bytes [2]uint64
			for i, n := range []int{short, long} {
				var before, after runtime.MemStats
				fn, c := longFunction(t, shape.start, shape.step, n)
				c.Brief = true // the allowance would hide the growth
				p := New(fn, c)
				runtime.ReadMemStats(&before)
				fitting := askAll(p)
				runtime.ReadMemStats(&after)
				bytes[i] = after.TotalAlloc - before.TotalAlloc
				if shape.fits && fitting != n || !shape.fits && fitting != 0 {
					t.Errorf("%d of %d appends fit", fitting, n)
				}
			}
			if bytes[1] > 12*bytes[0] {
				t.Errorf("ten times the code allocates %.1f times the memory", float64(bytes[1])/float64(bytes[0]))
			}
		})
	}
}

func BenchmarkLongFunctions(b *testing.B) {
	for _, shape := range longFunctions {
		for _, n := range []int{500, 5000} {
			b.Run(fmt.Sprint(shape.name, "/", n), func(b *testing.B) {
				fn, c := longFunction(b, shape.start, shape.step, n)
				b.ReportAllocs()
				for b.Loop() {
					b.ReportMetric(float64(askAll(New(fn, c))), "fitting")
				}
			})
		}
	}
}

func TestAnswersAreDeterministic(t *testing.T) {
	for _, shape := range longFunctions {
		fn, c := longFunction(t, shape.start, shape.step, 30)
		c.Brief = true
		a, b := New(fn, c), New(fn, c)
		if askAll(a) != askAll(b) || a.meter != b.meter {
			t.Errorf("%s: two provers counted %+v and %+v", shape.name, a.meter, b.meter)
		}
	}
}

func TestATranscriptSavesWorkAndChangesNoAnswer(t *testing.T) {
	for _, shape := range longFunctions {
		fn, c := longFunction(t, shape.start, shape.step, 30)
		calls := instructions[*ir.Call](fn)
		other := func(p *Prover) Bounds { return p.Bounds(fn.Params[2], calls[len(calls)-1]) }
		alone := New(fn, c)
		fitting, bounds := askAll(alone), other(alone)

		c.Cache = new(Cache)
		askAll(New(fn, c))
		second := New(fn, c)
		if askAll(second) != fitting || second.meter != (meter{}) {
			t.Errorf("%s: the same questions got other answers, or took %+v", shape.name, second.meter)
		}
		if other(second) != bounds || second.meter != alone.meter {
			t.Errorf("%s: after a new question it has counted %+v, want %+v", shape.name, second.meter, alone.meter)
		}
	}
}

func TestADroppedProverIsCollected(t *testing.T) {
	fn, c := longFunction(t, longFunctions[0].start, longFunctions[0].step, 10)
	p := New(fn, c)
	askAll(p)
	first := weak.Make(p.prover.terms[0])
	runtime.GC()
	if first.Value() != nil {
		t.Error("a term outlives its prover")
	}
	runtime.KeepAlive(fn)
}
