package proof

import (
	"go/types"
	"runtime"
	"testing"

	"golang.org/x/tools/go/packages"
	"honnef.co/go/tools/go/ir"
	"honnef.co/go/tools/go/ir/irutil"
)

// A program loads each package on its own, as the linter does, so that no two
// share type objects.
type program struct {
	t        testing.TB
	dir      string
	packages map[string]*ir.Package
}

func newProgram(t testing.TB, dir string) *program {
	return &program{t, dir, map[string]*ir.Package{}}
}

func (p *program) load(pattern string) *ir.Package {
	if pkg := p.packages[pattern]; pkg != nil {
		return pkg
	}
	loaded, err := packages.Load(&packages.Config{Mode: packages.LoadSyntax, Dir: p.dir}, pattern)
	if err != nil || packages.PrintErrors(loaded) > 0 {
		p.t.Fatalf("loading %s: %v", pattern, err)
	}
	_, built := irutil.Packages(loaded, 0)
	built[0].Build()
	p.packages[pattern], p.packages[loaded[0].PkgPath] = built[0], built[0]
	return built[0]
}

func (p *program) body(fn *ir.Function) *ir.Function {
	if fn.Origin() != nil {
		fn = fn.Origin()
	}
	obj, ok := fn.Object().(*types.Func)
	if len(fn.Blocks) > 0 || !ok {
		return fn
	}
	for _, other := range p.load(obj.Pkg().Path()).Functions {
		if o, ok := other.Object().(*types.Func); ok && o.FullName() == obj.FullName() {
			return other
		}
	}
	return nil
}

func (p *program) context() Context {
	return Context{Body: p.body, Sizes: types.SizesFor("gc", runtime.GOARCH)}
}

// instructions lists the instructions of fn that have type T.
func instructions[T ir.Instruction](fn *ir.Function) (list []T) {
	for _, b := range fn.Blocks {
		for _, instr := range b.Instrs {
			if instr, ok := instr.(T); ok {
				list = append(list, instr)
			}
		}
	}
	return list
}
