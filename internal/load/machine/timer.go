package machine

import (
	"slices"
	"strings"

	"github.com/zeroalloc/zeroalloc/internal/load/buildgraph"
	"github.com/zeroalloc/zeroalloc/internal/load/objfile"
	"github.com/zeroalloc/zeroalloc/internal/load/runtimefn"
)

// resetsChannelTimer reports whether a call in a body resets a timer that cannot be from time.AfterFunc, and so
// starts no goroutine. No function of the standard library outside package time takes or returns a timer, so
// those that its packages make stay within them.
func (p *Program) resetsChannelTimer(in *Body, call Call) bool {
	if effect, _ := call.Leaf(); effect != runtimefn.ResetsTimer {
		return false
	}
	holder := in.In.Pkg
	return in.Of.LocalName() == "Ticker.Reset" || !slices.ContainsFunc(p.afterFuncUsers(), func(pkg *buildgraph.Package) bool {
		return !pkg.Standard || pkg == holder || holder.Path == "time" && p.mentions(pkg, "time.resetTimer", "time.(*Timer).Reset")
	})
}

// afterFuncUsers returns the packages that call time.AfterFunc, have inlined it, or take it as a value.
func (p *Program) afterFuncUsers() []*buildgraph.Package {
	if p.timerUsers == nil {
		p.timerUsers = slices.DeleteFunc(slices.Clone(p.Build.Packages), func(pkg *buildgraph.Package) bool {
			return pkg.Path == "time" || !p.mentions(pkg, "time.AfterFunc", "time.goFunc")
		})
	}
	return p.timerUsers
}

// mentions reports whether a package refers to one of some functions.
func (p *Program) mentions(pkg *buildgraph.Package, names ...string) (found bool) {
	p.eachSymbol(pkg, func(s symbol, _ objfile.Symbol) {
		for r := range s.obj.Relocs(s.index) {
			if r.To.Kind == objfile.Imported && r.To.Package != "time" || r.To.Kind == objfile.Builtin {
				continue
			}
			_, name := p.resolve(s.obj, r.To)
			found = found || slices.Contains(names, strings.TrimSuffix(name, "·f"))
		}
	})
	return found
}
