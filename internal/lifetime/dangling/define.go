package dangling

import (
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/lifetime/op"
)

// start returns the state on entry.
func (f *function) start() *state {
	s := &state{values: map[ir.Value]value{}, memory: map[*object]value{}}
	give := func(v ir.Value, o *object) {
		if op.IsArena(v.Type()) {
			o.named = v
		}
		if isTracked(v.Type()) {
			s.values[v] = valueOf(o)
		}
	}
	for i, param := range f.fn.Params {
		give(param, f.parameter(i))
	}
	for i, captured := range f.fn.FreeVars {
		give(captured, f.captured(i))
	}
	if isTableLoop(f.fn) {
		give(f.fn.Params[1], f.part(row, f.parameter(0), ""))
	}
	return s
}

func (f *function) parameter(i int) *object { return f.part(found, f.arguments, field(i)) }

func (f *function) captured(i int) *object {
	return f.part(found, f.parameter(len(f.fn.Params)), field(i))
}

func (f *function) value(v ir.Value) value {
	switch v := v.(type) {
	case *ir.Global:
		return valueOf(f.object(identity{kind: global, tag: v.Pkg.Pkg.Path() + "." + v.Name()}))
	case *ir.Function:
		o := f.object(identity{kind: zeroed, tag: v})
		o.fn = v
		return valueOf(o)
	}
	if known := f.values[v]; known != nil {
		return known
	}
	return null
}

// define sets a value. One that can be several things gets a name of its own, which a release can act on.
func (f *function) define(v ir.Value, facts value) {
	if !isTracked(v.Type()) {
		return
	}
	if op.IsArena(v.Type()) {
		facts = f.asArena(facts, v)
	}
	if _, ok := facts.certain(); !ok && !hasParts(v.Type()) && (len(facts) == 0 || facts[len(facts)-1].at == "") {
		facts = normal(append(slices.Clone(facts.uncertain()), fact{obj: f.fresh(v.(ir.Instruction), nil)}))
	}
	f.values[v] = facts
}

func (f *function) asArena(facts value, name ir.Value) value {
	return facts.changed(func(x fact) fact {
		if x.obj = f.unwritten(x.obj); x.obj != nil && x.obj.named == nil && x.obj.kind != forgotten {
			x.obj.named = name
		}
		return x
	})
}
