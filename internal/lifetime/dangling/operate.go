package dangling

import (
	"go/types"
	"slices"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/lifetime/op"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

// operate runs a function of package arena or sync.Pool.
func (f *function) operate(k *call, o op.Op) value {
	first, _ := k.args[0].certain()
	rel := release{cause: cause{op: o, call: k.at, through: k.at}, target: first.obj, guards: k.guards, isCertain: k.isCertain}
	var result value
	switch o {
	case op.Take, op.Text, op.Push, op.Append:
		result = f.take(k, o, first.obj)
	case op.Mark:
		return valueOf(f.newMark(k.at, nil))
	case op.Get:
		result = valueOf(f.fresh(k.at, "pooled"))
		result[0].obj.source = k.at
	case op.Row, op.Remove:
		handle, ok := k.args[1].certain()
		if !ok {
			return valueOf(f.fresh(k.at, nil))
		}
		rel.target = f.part(row, handle.obj, "")
		if result = valueOf(rel.target); o == op.Row && rel.target.kind == row {
			rel.target.source = k.at
		}
	case op.Current, op.Next:
		if result = valueOf(f.fresh(k.at, nil)); first.obj != nil {
			rel.target, rel.turns = f.part(current, first.obj, ""), 1
			result = valueOf(rel.target)
		}
	case op.Rewind:
		if m, ok := k.args[1].certain(); ok {
			rel.mark = m.obj
		} else {
			rel.target = nil
		}
	case op.Put:
		f.useFacts(k.args[1], read{at: k.at, isPut: true}, k.at)
		put, _ := k.args[1].certain()
		if rel.target, rel.in, rel.typ = put.obj, put.in, k.typePut(); rel.typ != nil && hasParts(rel.typ) {
			rel.target = nil // the pool gets a copy
		}
		if rel.target != nil {
			f.putSlices(k, rel)
		}
	case op.Reset:
	case op.For:
		f.runJob(k)
		return null
	case op.NewContainer, op.NewHeap:
		container := f.made(zeroed, k.at, nil)
		delete(f.memory, container)
		return valueOf(container)
	default:
		if o.IsOfContainer() {
			return f.operateContainer(k, o)
		}
		f.runCallbacks(k)
		return valueOf(f.fresh(k.at, nil))
	}
	if o.Releases() && rel.target != nil {
		f.release(rel)
	}
	return f.inTuple(k.at, k.common.Signature().Results().Len() > 1, 0, result)
}

// putSlices releases the slices that a Put is really of: one that is put by the address of its header, or in a
// struct that was made to carry it.
func (f *function) putSlices(k *call, r release) {
	if r.typ == nil || !op.IsPointer(r.typ) {
		return
	}
	var parts []path
	switch t := typeid.Deref(r.typ).Underlying().(type) {
	case *types.Slice:
		parts = append(parts, "")
	case *types.Struct:
		for i := range t.NumFields() {
			if r.target.kind == zeroed && op.IsSlice(t.Field(i).Type()) {
				parts = append(parts, field(i))
			}
		}
	}
	for _, part := range parts {
		if f.memory[r.target] == nil {
			continue
		}
		slice := f.get(f.memory[r.target], r.in+part)
		f.useFacts(slice, read{at: k.at, isPut: true}, k.at)
		if x, ok := slice.certain(); ok && !x.obj.isFoundIn(r.target, r.in+part) {
			held := r
			held.target, held.in, held.typ = x.obj, x.in, nil
			f.release(held)
		}
	}
}

// typePut returns the dynamic type of the argument of a Put, or nil.
func (k *call) typePut() types.Type {
	if len(k.common.Args) > 0 {
		if boxed, ok := k.common.Args[len(k.common.Args)-1].(*ir.MakeInterface); ok {
			return boxed.X.Type()
		}
	}
	return nil
}

func (f *function) take(k *call, o op.Op, arena *object) value {
	memory := f.made(taken, k.at, arena)
	memory.source, memory.arena = k.at, arena
	result := value{{obj: memory, marks: f.marks}}
	switch o {
	case op.Push:
		f.useFacts(k.args[1], read{at: k.at}, k.at)
	case op.Append:
		f.useLists(k)
	default:
		f.useArguments(k)
	}
	if o != op.Push && o != op.Append {
		delete(f.memory, memory)
		return result
	}
	elements := k.args[2]
	if o == op.Append {
		elements = f.load(elements.offset(anyElement), nil)
	}
	elements = slices.Concat(elements, f.load(k.args[1].offset(anyElement), nil))
	f.memory[memory] = f.write(null, anyElement, elements.only(f.isFollowed), true)
	// It stays where it is if it has room.
	return normal(append(k.args[1].uncertain().only(func(x fact) bool { return x.stale == nil }), result...))
}

// newMark makes a mark. No memory that exists is newer than it.
func (f *function) newMark(at ir.Instruction, tag any) *object {
	m := f.made(mark, at, tag)
	if m.bit == 0 {
		m.bit = 1 << f.markCount // 0 past the 64th, whose Rewind releases nothing
		f.markCount++
	}
	f.marks |= m.bit
	f.change(func(x fact) fact { x.marks &^= m.bit; return x })
	return m
}
