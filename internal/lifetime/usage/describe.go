package usage

import (
	"fmt"
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/lifetime/op"
	"github.com/zeroalloc/zeroalloc/internal/lifetime/verdict"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

func (c *checker) describe(d demand, o *origin) finding.Finding {
	maker := o.calls[len(o.calls)-1]
	made := c.list.Line(maker)
	chain := []finding.Step{c.list.Step(maker, "%s makes the arena")}
	if d.at != ir.Instruction(d.take) {
		chain = append(chain, c.list.Step(d.at, "%s is called"))
	}
	chain = append(chain, c.list.Step(d.take, "%s takes memory from it"))
	reset, reserve := "Reset", "Reserve"
	switch op.OfCall(&o.call.Call) {
	case op.NewRotation:
		reset, reserve = "Next", "ReserveEach"
	case op.NewWorkers:
		reset, reserve = "Workers.Reset", "WithReserve"
	}
	if d.kind == finding.NoReset {
		fault := "nothing resets"
		o.anyAlias(func(o *origin) bool {
			if o.resetAtSetUp != nil {
				fault = "is reset only at set-up, at " + c.list.Line(o.resetAtSetUp)
			}
			return o.resetAtSetUp != nil
		})
		return finding.Finding{
			Message: fmt.Sprintf("%s takes memory in every frame from the arena made at %s, which %s (hot via %s)", verdict.Quote(d.at), made, fault, c.hot[d.take]),
			Root:    c.hot[d.take], Chain: chain,
			Remedy: fmt.Sprintf("call %s on it at the start or the end of each frame", reset),
		}
	}
	home := o.call.Parent().Pkg.Pkg
	name := spell(d.typ, home)
	remedy := fmt.Sprintf("add arena.%s[%s](…, n) after %s", reserve, name, made)
	if owner := hiddenOwner(d.typ, home); owner != nil {
		reserve = "WithReserve"
		remedy = fmt.Sprintf("only package %s can name the type: have it export a function that returns arena.WithReserve[%s](n), and pass that option at %s",
			owner.Name(), spell(d.typ, owner), c.list.Line(o.call))
		if option := c.optionFor(d.typ); option != nil {
			remedy = fmt.Sprintf("pass the option %s.%s(…), which returns an arena.WithReserve for it, at %s", option.Pkg().Name(), typeid.Short(option), c.list.Line(o.call))
		}
	} else if reserve == "WithReserve" {
		remedy = fmt.Sprintf("pass arena.WithReserve[%s](n) at %s", name, c.list.Line(o.call))
	}
	return finding.Finding{
		Message: fmt.Sprintf("%s panics: %s holds pointers, and the arena made at %s has no %s for it", verdict.Quote(d.at), name, made, reserve),
		Chain:   chain, Remedy: remedy,
	}
}

// spell returns a type as the code of a package writes it.
func spell(t types.Type, in *types.Package) string {
	return types.TypeString(t, func(pkg *types.Package) string {
		if pkg.Path() == in.Path() {
			return ""
		}
		return pkg.Name()
	})
}

// hiddenOwner returns the package of an unexported name that keeps another package from spelling t, or nil.
func hiddenOwner(t types.Type, from *types.Package) *types.Package {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		if pkg := t.Obj().Pkg(); pkg != nil && pkg.Path() != from.Path() && !t.Obj().Exported() {
			return pkg
		}
		for arg := range t.TypeArgs().Types() {
			if owner := hiddenOwner(arg, from); owner != nil {
				return owner
			}
		}
	case interface{ Elem() types.Type }:
		return hiddenOwner(t.Elem(), from)
	}
	return nil
}

// optionFor returns an exported function whose result is an option that reserves t, or nil.
func (c *checker) optionFor(t types.Type) *types.Func {
	for _, option := range c.options {
		instances, _ := c.reservedBy(option)
		if !slices.ContainsFunc(instances, func(u types.Type) bool { return typeid.Of(u) == typeid.Of(t) }) {
			continue
		}
		if f := op.Declared(option.Parent()); f != nil && f.Exported() && len(c.at(result{option.Parent(), 0}).origins) > 0 {
			return f
		}
	}
	return nil
}
