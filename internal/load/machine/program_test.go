package machine_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
	"github.com/zeroalloc/zeroalloc/internal/load/machine"
	"github.com/zeroalloc/zeroalloc/internal/load/runtimefn"
)

const (
	testdata = "github.com/zeroalloc/zeroalloc/internal/load/machine/testdata/"
	game     = testdata + "game"
	shapes   = testdata + "shapes"
)

func loadBuild(t *testing.T, c buildgraph.Config) *buildgraph.Build {
	t.Helper()
	builds, err := buildgraph.Load(t.Context(), c)
	if err != nil {
		t.Fatal(err)
	}
	return builds[0]
}

func load(t *testing.T, pattern string, env ...string) *machine.Program {
	t.Helper()
	p, err := machine.Load(loadBuild(t, buildgraph.Config{Patterns: []string{pattern}, Env: env}), nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := p.Err(); err != nil {
			t.Error(err)
		}
	})
	return p
}

func funcNamed(t *testing.T, p *machine.Program, name string) *machine.Func {
	t.Helper()
	funcs := p.FuncsNamed(name)
	if len(funcs) != 1 {
		t.Fatalf("%d functions are named %s", len(funcs), name)
	}
	return funcs[0]
}

func TestInert(t *testing.T) {
	// The answer for a cycle must not depend on where the search enters it.
	for _, backward := range []bool{false, true} {
		p := load(t, game)
		funcs, checked := p.FuncsIn(p.Build.Package(game)), 0
		if backward {
			slices.Reverse(funcs)
		}
		for _, f := range funcs {
			want := strings.HasPrefix(f.BaseName(), "inert")
			if !want && !strings.HasPrefix(f.BaseName(), "active") || f.IsLiteral() {
				continue
			}
			checked++
			if f.IsAllocationFree() != want || f.Body().IsAllocationFree() != want {
				t.Errorf("%s: IsAllocationFree is %t, and %t for its body", f.Name, f.IsAllocationFree(), f.Body().IsAllocationFree())
			}
		}
		if checked != 14 {
			t.Errorf("checked %d functions, want 14", checked)
		}
	}
}

func TestInlinedFrame(t *testing.T) {
	p := load(t, game)
	f := funcNamed(t, p, "main.activeInlined")
	if len(f.Body().Inlined) != 1 {
		t.Fatalf("%d calls are inlined, want 1", len(f.Body().Inlined))
	}
	frame := f.Body().Inlined[0]
	if frame.Of != funcNamed(t, p, shapes+".NewSquare") || frame.In != f || frame.Line != f.Line+1 {
		t.Errorf("got a copy of %s in %s at line %d", frame.Of.Name, frame.In.Name, frame.Line)
	}
	if frame.Of.Pkg.Path != shapes || frame.Of.Base != "shapes.go" || len(frame.Calls) != 1 {
		t.Fatalf("the copy is from %s of %s, and has %d calls", frame.Of.Base, frame.Of.Pkg.Path, len(frame.Calls))
	}
	call := frame.Calls[0]
	if effect, _ := call.Leaf(); effect != runtimefn.NewObject || call.Line != frame.Of.Line+1 {
		t.Errorf("got a call of %s at line %d", call.Name, call.Line)
	}
}

func TestInstanceBelongsToItsSource(t *testing.T) {
	for _, flags := range []string{"-trimpath=false", "-trimpath"} {
		if flags == "-trimpath" && os.Getenv("CI") != "true" { // it compiles the runtime again
			continue
		}
		p := load(t, game, "GOFLAGS="+flags)
		f := funcNamed(t, p, shapes+".(*Box[go.shape.string]).Scale")
		if f.Pkg.Path != shapes || f.CompiledIn().Path != game || f.LocalName() != "Box.Scale" || f.IsWrapper() {
			t.Errorf("%s: %s is from %s, compiled in %s", flags, f.LocalName(), f.Pkg.Path, f.CompiledIn().Path)
		}
		if at := p.FuncsAt(f.SourceLine); len(at) != 2 || !slices.Contains(at, f) {
			t.Errorf("%s: %d functions start there, want the shapes for string and int", flags, len(at))
		}
		if wrapper := funcNamed(t, p, shapes+".(*Box[int]).Scale"); !wrapper.IsWrapper() {
			t.Errorf("%s: %s is no wrapper", flags, wrapper.Name)
		}
	}
}

func TestLiterals(t *testing.T) {
	p := load(t, game)
	f := funcNamed(t, p, "main.activeLiterals")
	var lines []int
	for _, literal := range f.Literals() {
		lines = append(lines, literal.Line-f.Line)
	}
	if slices.Sort(lines); !slices.Equal(lines, []int{1, 2}) {
		t.Errorf("the literals start %v lines down, want 1 and 2", lines)
	}
	if bodies := funcNamed(t, p, "main.activeLoop").Literals(); len(bodies) != 1 || !bodies[0].IsLoopBody() {
		t.Errorf("got %d literals, want the loop's body", len(bodies))
	}
}

// Go 1.26 makes the wrapper of an embedded interface call indirectly, and Go 1.27 may make it jump.
func TestForwardingWrappers(t *testing.T) {
	p := load(t, game)
	for _, name := range []string{"main.Framed.Area", "main.(*Framed).Area", "main.(*Framed).Scale"} {
		f := funcNamed(t, p, name)
		var forwards []*machine.Query
		f.Body().EachCall(func(c machine.Call) {
			if c.IsIndirect() {
				forwards = append(forwards, c.Forward)
			}
		})
		if len(forwards) != 1 || forwards[0] == nil {
			t.Fatalf("%s has the indirect calls %v, want one that forwards", name, forwards)
		}
		if q := forwards[0]; q.Method.Name != f.BaseName() || len(q.Interface) != 2 || !f.IsWrapper() || f.IsAllocationFree() {
			t.Errorf("%s forwards to %+v; wrapper %t, inert %t", name, q, f.IsWrapper(), f.IsAllocationFree())
		}
	}
}

func TestAssemblyThatJumps(t *testing.T) {
	p := load(t, testdata+"asm", "GOOS=linux", "GOARCH=amd64")
	if !funcNamed(t, p, testdata+"asm.CallsDirect").IsAllocationFree() {
		t.Error("assembly that jumps to a label is not inert")
	}
	if funcNamed(t, p, testdata+"asm.CallsJumps").IsAllocationFree() {
		t.Error("assembly that jumps through a register is inert")
	}
	var lines []int
	for _, f := range p.FuncsNamed(testdata + "asm.jumps") {
		for _, c := range f.Body().Calls {
			if f.IsAssembly() && c.IsIndirect() {
				lines = append(lines, c.Line)
			}
		}
	}
	if !slices.Equal(lines, []int{12}) {
		t.Errorf("indirect branches at lines %v, want 12", lines)
	}
}

func TestDamagedArchive(t *testing.T) {
	b := loadBuild(t, buildgraph.Config{Patterns: []string{shapes}})
	pkg := b.Package(shapes)
	data, err := os.ReadFile(pkg.Archive)
	if err != nil {
		t.Fatal(err)
	}
	pkg.Archive = filepath.Join(t.TempDir(), "half.a")
	if err := os.WriteFile(pkg.Archive, data[:len(data)/2], 0o666); err != nil {
		t.Fatal(err)
	}
	if _, err := machine.Load(b, nil); err == nil || !strings.Contains(err.Error(), shapes) || !strings.Contains(err.Error(), "truncated") {
		t.Errorf("got %v, want an error that names the package and the fault", err)
	}
}
