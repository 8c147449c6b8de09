package machine

import (
	"slices"

	"github.com/zeroalloc/zeroalloc/internal/load/objfile"
)

// MaxFields returns a bound on the fields of any struct that package reflect can be asked about. There is
// none if the program makes struct types as it runs.
func (r *Reach) MaxFields() (n int64, ok bool) {
	isOutsider := func(f *Func) bool { return f.Pkg.Path != "reflect" } // its own have two fields
	for _, f := range r.prog.FuncsNamed("reflect.StructOf") {
		if r.Holds(f) && (r.IsLibrary(f.Pkg) || r.IsValue(f) || slices.ContainsFunc(r.Callers(f), isOutsider)) {
			return 0, false
		}
	}
	const wordsPerField = 3 // in the descriptor of a type: its name, type and offset
	for _, pkg := range r.packages {
		r.prog.eachSymbol(pkg, func(s symbol, info objfile.Symbol) {
			if info.IsType() {
				n = max(n, int64(len(s.data())/(wordsPerField*r.prog.pointerSize())))
			}
		})
	}
	return n, true
}
