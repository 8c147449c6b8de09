package steady

import (
	"go/types"
	"slices"
	"strings"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/controlflow"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// A keeping says that what a family grows to is kept for the next frame.
type keeping struct {
	assumes []Assumption
	drops   map[*ir.BasicBlock]bool // from these, an ordinary path ends without keeping it
}

// Growth returns the claim of an append, a map insert or a make, besides those that any instruction may have.
func (f *Func) Growth(instr ir.Instruction) []Claim {
	switch instr := instr.(type) {
	case *ir.Call:
		if source.Builtin(&instr.Call) != "append" {
			break
		}
		if k := f.keepingOf(instr); k != nil {
			return []Claim{{KeptGrowth, k.assumes}}
		}
	case *ir.MakeSlice: // whatever decides that a slice is to double, memory ends it
		old, size := doubledBy(instr)
		c, ok := f.cellOf(old, nil)
		if ok && f.alwaysWrites(instr.Block(), 0, c.at, func(w write) bool { return w.value == instr && isSame(w.addr, c.from) }) {
			return []Claim{assuming(Resize, c.at, size)}
		}
	case *ir.MapUpdate:
		if !f.lasts(instr.Map).Outlasts() {
			return nil
		}
		if f.isIndirect(instr.Key.Type()) || f.isIndirect(instr.Value.Type()) {
			return []Claim{assuming(MapGrowth, locator{f.Env.Types}.elementOf(instr.Map), KeepsEntries)}
		}
		return []Claim{{Rule: MapGrowth}}
	}
	return nil
}

// isIndirect reports whether a map may keep keys or elements of a type in objects of their own, which it
// makes anew after a delete.
func (f *Func) isIndirect(t types.Type) bool {
	const limit = 128
	t = f.Env.Concrete(t)
	return t == nil || f.prog.Source.Sizes.Sizeof(t) > limit
}

// keepingOfResult is keepingOf for the result of a call that is made of an argument.
func (f *Func) keepingOfResult(call *ir.Call, arg ir.Value) *keeping {
	if !slices.ContainsFunc(slices.Collect(call.Call.Signature().Results().Variables()), func(v *types.Var) bool { return isSlice(v.Type()) }) {
		return nil
	}
	grown, _ := f.families().use(arg, call)
	if len(grown) == 0 {
		return nil
	}
	return f.keepingOf(grown[0])
}

// keepingOf returns nil unless a slice goes back, with all its capacity, to wherever it may have come from:
// memory that outlasts the frame, or a caller that keeps it.
func (f *Func) keepingOf(slice ir.Value) *keeping {
	if free, ok := slice.(*ir.FreeVar); ok { // a closure hands its own variable on
		return when(f.lasts(free).holdsOnlyLasting(), new(keeping))
	}
	fs := f.families()
	fam := fs.family(slice)
	if slices.ContainsFunc(fam.origins, func(v ir.Value) bool { return v.Parent() != nil && v.Parent() != f.Env.Fn }) {
		return nil // f knows nothing of another function's values
	}
	if buffer := lenderOf(fam, slice); buffer != nil {
		return when(f.lasts(buffer).Outlasts(), &keeping{assumes: []Assumption{{bufferOf(buffer), KeepsCapacity}}})
	}
	k, ok := f.kept[fam]
	if !ok {
		if k = f.keepingOfFamily(fs, fam); f.kept == nil {
			f.kept = map[*family]*keeping{}
		}
		f.kept[fam] = k
	}
	call, isCall := slice.(*ir.Call)
	return when(fs.isKept[slice] && k != nil && !(isCall && k.drops[call.Block()]), k)
}

// dropping returns the blocks of the user's code from which the function can return, other than with an error,
// and pass no way back of a family. A test of the slice's own size may decide that.
func (f *Func) dropping(fs *families, fam *family) map[*ir.BasicBlock]bool {
	if f.prog.Source.PackageOf(f.Env.Fn).Tier() != source.User {
		return nil
	}
	drops, keeps := map[*ir.BasicBlock]bool{}, map[*ir.BasicBlock]bool{}
	for _, instr := range fam.waysBack {
		keeps[instr.Block()] = true
	}
	var visit func(*ir.BasicBlock)
	visit = func(b *ir.BasicBlock) {
		if drops[b] || keeps[b] || b.Parent() == f.Env.Fn && !f.Env.IsLive(b) || f.isErrorPath(b) {
			return
		}
		drops[b] = true
		for _, pred := range b.Preds {
			isBySize := false
			if branch, ok := pred.Control().(*ir.If); ok && !controlflow.InLoop(pred) {
				eachOperand(branch.Cond, func(v ir.Value) { isBySize = isBySize || fs.of[v] == fam })
			}
			if c, _ := f.checkOn(pred, b); !isBySize || isOverSmallLimit(c.Test) {
				visit(pred)
			}
		}
	}
	for _, instr := range fam.waysBack {
		literal := instr.Parent()
		if literal == f.Env.Fn {
			continue
		}
		for b := range literal.Returns() {
			visit(b)
		}
		for _, b := range when(!drops[literal.Blocks[0]], f.Env.Fn.Blocks) {
			keeps[b] = keeps[b] || deferOf(literal).Block().Dominates(b)
		}
	}
	for b := range f.Env.Fn.Returns() {
		visit(b)
	}
	return drops
}

// lenderOf returns the bytes.Buffer whose AvailableBuffer a slice is grown from, if it is then written to that.
// The buffer grows to hold it.
func lenderOf(fam *family, slice ir.Value) ir.Value {
	if len(fam.origins) != 1 || calleeName(fam.origins[0]) != "bytes.Buffer.AvailableBuffer" {
		return nil
	}
	buffer := fam.origins[0].(*ir.Call).Call.Args[0]
	isWritten := slices.ContainsFunc(fam.passedTo, func(call *ir.Call) bool {
		return calleeName(call) == "bytes.Buffer.Write" && locator{}.at(call.Call.Args[0]) == locator{}.at(buffer) &&
			call.Parent() == slice.Parent() && slice.(ir.Instruction).Block().Dominates(call.Block())
	})
	return when(isWritten, buffer)
}

func bufferOf(buffer ir.Value) Location { return fieldLocation(buffer.Type(), 0) }

func (f *Func) keepingOfFamily(fs *families, fam *family) *keeping {
	l, k := locator{f.Env.Types}, new(keeping)
	stored, returned, isKept := map[Location][]ir.Value{}, false, false
	for _, instr := range fam.destinations {
		switch instr := instr.(type) {
		case *ir.Store:
			stored[l.at(instr.Addr)] = append(stored[l.at(instr.Addr)], instr.Addr)
		case *ir.MapUpdate:
			stored[l.elementOf(instr.Map)] = append(stored[l.elementOf(instr.Map)], instr.Map)
		default:
			returned = true
		}
	}
	for _, origin := range fam.origins {
		if instr, ok := origin.(ir.Instruction); ok && !f.Env.IsLive(instr.Block()) {
			continue
		}
		at, from := l.source(origin)
		_, isCaptured := from.(*ir.FreeVar)
		goesBack := from != nil && slices.ContainsFunc(stored[at], func(to ir.Value) bool {
			return (isChoice(controlflow.Enclosing(to)) || isSame(to, from)) && !isMovedBetween(from, to)
		})
		goesBack = goesBack && keepsKey(origin, fam)
		switch p, isParameter := origin.(*ir.Parameter); {
		case isParameter && returned && f.memory.keeps(p):
		case goesBack && f.lasts(from).Outlasts():
			k.assumes = append(k.assumes, Assumption{at, KeepsCapacity})
		case isCaptured && goesBack && f.lasts(from).holdsOnlyLasting(): // its maker keeps it
		case fs.isEnlargement(origin):
			continue
		default:
			return nil
		}
		isKept = true
	}
	for _, variable := range fam.lent {
		k.assumes = append(k.assumes, Assumption{l.unnamed(pointee, typeid.Deref(variable.Type())), KeepsCapacity})
	}
	if isKept {
		k.drops = f.dropping(fs, fam)
	}
	return when(isKept, k)
}

// keepsKey reports whether a slice that is looked up in a map is stored under the same key.
func keepsKey(origin ir.Value, fam *family) bool {
	if part, ok := origin.(*ir.Extract); ok {
		origin = part.Tuple
	}
	lookup, ok := origin.(*ir.MapLookup)
	return !ok || slices.ContainsFunc(fam.destinations, func(instr ir.Instruction) bool {
		update, ok := instr.(*ir.MapUpdate)
		return ok && mayBeSame(update.Key, lookup.Index)
	})
}

// source returns the location that v is read from, and its address or map, which is nil if it is not read.
func (l locator) source(v ir.Value) (at Location, from ir.Value) {
	switch v := v.(type) {
	case *ir.Load:
		return l.at(v.X), v.X
	case *ir.MapLookup:
		return l.elementOf(v.X), v.X
	case *ir.Extract:
		if next, ok := v.Tuple.(*ir.Next); ok && !next.IsString && v.Index == 2 {
			ranged := next.Iter.(*ir.Range).X
			return l.elementOf(ranged), ranged
		}
		return l.source(v.Tuple)
	case *ir.Call:
		if strings.HasPrefix(atomicOp(v), "Load") {
			return l.at(v.Call.Args[0]), v.Call.Args[0]
		}
	}
	return Location{}, nil
}

func atomicOp(call ir.CallInstruction) string {
	if name, ok := strings.CutPrefix(calleeName(call), "sync/atomic."); ok && len(call.Common().Args) > 0 {
		return name[strings.LastIndex(name, ".")+1:]
	}
	return ""
}

// Feeds reports whether the result of an append can be an operand of an instruction.
func (f *Func) Feeds(call *ir.Call, instr ir.Instruction) bool {
	fs := f.families()
	fam := fs.family(call)
	return slices.ContainsFunc(instr.Operands(nil), func(operand *ir.Value) bool { return fs.of[*operand] == fam })
}
