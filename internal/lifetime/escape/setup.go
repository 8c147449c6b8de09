package escape

import (
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/lifetime/op"
	"github.com/zeroalloc/zeroalloc/internal/lifetime/scratch"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

// A setup is what frames depend on in the code that they do not run.
type setup struct {
	heaps []*ir.Call // of NewHeap
	// The scratch places in which that code stores arena memory, and those in which it may store lasting memory.
	getsArena, getsLasting map[*scratch.Var]bool
}

func surveySetup(in Input) setup {
	s := setup{getsArena: map[*scratch.Var]bool{}, getsLasting: map[*scratch.Var]bool{}}
	isHot := map[*ir.Function]bool{}
	for _, root := range slices.Concat(in.Roots, in.Reached) {
		isHot[root.Func] = true
	}
	for _, pkg := range in.Reach.ArenaUsers() {
		for _, fn := range pkg.Funcs() {
			for instr := range source.Instructions(fn) {
				if call, ok := instr.(*ir.Call); ok && op.OfCall(&call.Call) == op.NewHeap {
					s.heaps = append(s.heaps, call)
				}
				if !isHot[fn] && len(in.Scratch) > 0 {
					s.noteStores(instr, in.Scratch)
				}
			}
		}
	}
	return s
}

func (s setup) noteStores(instr ir.Instruction, places scratch.Vars) {
	note := func(place *scratch.Var, v ir.Value) {
		if place == nil || !op.HoldsPointers(v.Type()) {
			return
		}
		if call, ok := v.(*ir.Call); ok && op.OfCall(&call.Call) == op.Take {
			s.getsArena[place] = true
		} else if !isEmpty(v) {
			s.getsLasting[place] = true
		}
	}
	switch instr := instr.(type) {
	case *ir.Store:
		note(places.Around(instr.Addr), instr.Val)
	case *ir.MapUpdate:
		note(places.Around(instr.Map), instr.Key)
		note(places.Around(instr.Map), instr.Value)
	case *ir.CompositeValue:
		for i, v := range instr.Values {
			note(places.Field(instr.Type(), i), v)
		}
	case *ir.Call:
		if op.OfCall(&instr.Call) == op.Add || source.Builtin(&instr.Call) == "copy" {
			for _, v := range instr.Call.Args[1:] {
				note(places.Around(instr.Call.Args[0]), v)
			}
		}
	}
}

// isEmpty reports whether v is nil, or a list or container with no pointers in it yet.
func isEmpty(v ir.Value) bool {
	isUsedOnce := func(v ir.Value) bool { return len(*v.Referrers()) == 1 }
	switch v := v.(type) {
	case ir.Constant:
		return true
	case *ir.MakeSlice, *ir.MakeMap:
		return isUsedOnce(v)
	case *ir.Slice:
		array, isNew := v.X.(*ir.Alloc)
		return v.High != nil && source.IsZero(v.High) || isNew && isUsedOnce(array) && isUsedOnce(v)
	case *ir.Call:
		o := op.OfCall(&v.Call)
		return (o == op.NewContainer || o == op.NewHeap) && isUsedOnce(v)
	}
	return false
}
