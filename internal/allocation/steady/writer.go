package steady

import (
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

// A writer is what a function writes itself, and what it calls nearby.
type writer struct {
	writes  map[ir.Instruction][]write
	at      map[Location]bool
	callees []*ir.Function
}

func (a *Analysis) writerOf(fn *ir.Function) *writer {
	w := a.writers[fn]
	if w != nil {
		return w
	}
	w = &writer{writes: map[ir.Instruction][]write{}, at: map[Location]bool{}}
	for instr := range source.Instructions(fn) {
		for _, write := range (locator{}).directWrites(instr) {
			w.writes[instr], w.at[write.at] = append(w.writes[instr], write), true
		}
		if call, ok := instr.(ir.CallInstruction); ok {
			if body := a.nearbyBodyOf(call); body != nil && !slices.Contains(w.callees, body) {
				w.callees = append(w.callees, body)
			}
		}
	}
	a.writers[fn] = w
	return w
}

// writesOf returns what an instruction writes, in the function itself or at some depth of its callees.
func (f *Func) writesOf(instr ir.Instruction, depth int) []write {
	if depth == 0 && f.Env.Types != nil {
		return locator{f.Env.Types}.directWrites(instr)
	}
	return f.writerOf(instr.Parent()).writes[instr]
}

// writesTo reports whether a function or its callees write a location at all. It spares reading most.
func (a *Analysis) writesTo(fn *ir.Function, at Location, depth int) bool {
	w := a.writerOf(fn)
	return w.at[at] || depth < maxDepth && slices.ContainsFunc(w.callees, func(callee *ir.Function) bool { return a.writesTo(callee, at, depth+1) })
}
