package attribution

import (
	"slices"
	"strings"

	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/load/machine"
	"github.com/zeroalloc/zeroalloc/internal/load/runtimefn"
)

// anySize is the size of the objects in a sample that has none.
const anySize = -1

// bodies returns the machine code that the last call of a stack may be in.
func (r *resolver) bodies(stack []call) (all []*machine.Body) {
	c := stack[len(stack)-1]
	if c.Pkg == nil || c.isStale {
		return nil
	}
	if c.inlined && len(stack) > 1 {
		var search func(*machine.Body)
		search = func(body *machine.Body) {
			if body.Of.IsWrapper() {
				for _, inner := range body.Inlined {
					search(inner)
				}
			} else if body.Of.Line == c.Line && body.Of.Base == c.Base {
				all = append(all, body)
			}
		}
		for _, outer := range r.bodies(stack[:len(stack)-1]) {
			for _, inner := range outer.Inlined {
				if inner.Line == stack[len(stack)-2].line {
					search(inner)
				}
			}
		}
		if all != nil {
			return all
		}
	}
	for _, f := range r.prog.Code.FuncsAt(c.SourceLine) {
		all = append(all, f.Body())
	}
	return all
}

// callsAt returns what the machine code calls on the last line of a stack, and whether that code was found.
// A call that is inlined has only its Callee and Name.
func (r *resolver) callsAt(stack []call) (calls []machine.Call, ok bool) {
	line, bodies := stack[len(stack)-1].line, r.bodies(stack)
	for _, body := range bodies {
		for _, c := range body.Calls {
			if c.Line == line {
				calls = append(calls, c)
			}
		}
		for _, inner := range body.Inlined {
			if inner.Line == line {
				calls = append(calls, machine.Call{Callee: inner.Of, Name: inner.Of.Name})
			}
		}
	}
	return calls, len(bodies) > 0
}

// agrees reports whether the line of stack[i] can have called the next function, or made an object of some size.
func (r *resolver) agrees(stack []call, i int, size int64) bool {
	if stack[i].isStale {
		return false
	}
	// Tests inline, instantiate and initialize in ways of their own, and a signal can interrupt any line.
	isLast := i == len(stack)-1
	if stack[i].inlined && isLast || strings.Contains(stack[i].Name, "[") || isInitializer(stack[i].function) ||
		!isLast && symbolPrefix(stack[i+1].Name) == "runtime" {
		return true
	}
	calls, ok := r.callsAt(stack[:i+1])
	return !ok || slices.ContainsFunc(calls, func(c machine.Call) bool {
		effect, isLeaf := c.Leaf()
		switch {
		case effect == runtimefn.Aborts:
			return isRuntimeRecord(c, size)
		case strings.HasPrefix(c.Name, "runtime.wb"):
			return false
		case isLast || c.IsIndirect() || isLeaf && !isCompilersAllocator(effect):
			return true
		}
		return !isLeaf && (c.Callee.IsWrapper() || c.Callee.IsAssembly() || stack[i+1].is(c.Callee))
	})
}

func isCompilersAllocator(e runtimefn.Effect) bool {
	return runtimefn.NewObject <= e && e <= runtimefn.ConvertString
}

// is reports whether a call of g enters f, directly or through a wrapper.
func (f *function) is(g *machine.Func) bool {
	if f.IsLiteral() || g.IsLiteral() {
		return f.IsLiteral() && g.IsLiteral() && (f.Base == g.Base || g.File == "") && (f.Line == g.Line || !f.isOwn)
	}
	return f.BaseName() == g.BaseName() && (g.IsWrapper() || f.LocalName() == g.LocalName() && (f.Pkg == nil || f.Pkg == g.Pkg))
}

// isRuntimeRecord reports whether an object of some size may be one that the runtime makes under a call which the
// promise leaves out: the value of a panic, a cache of type assertions, or the record of a waiting goroutine.
// A profile shows those on the caller's line.
func isRuntimeRecord(c machine.Call, size int64) bool {
	switch name, _ := strings.CutPrefix(c.Name, "runtime."); {
	case name == "panicBounds" || name == "panicExtend" || strings.HasPrefix(name, "goPanic"):
		return size == 24 || size == 16 || size == anySize // runtime.boundsError, on 64 and 32 bits
	default:
		return strings.HasPrefix(name, "panic") || slices.Contains(recordKeepers, name)
	}
}

// recordKeepers are the other functions of the runtime that isRuntimeRecord is about.
var recordKeepers = []string{
	"gopanic", "Goexit",
	"ifaceeq", "efaceeq", "mapaccess1", "mapaccess2", "mapdelete", // these panic on a value that cannot be compared
	"typeAssert", "interfaceSwitch", "assertE2I", "assertE2I2",
	"chansend1", "chanrecv1", "chanrecv2", "selectgo",
}

// kinds returns the kind of an allocation, by the machine code of its line, and all the kinds that it may have.
func (r *resolver) kinds(stack []call) (likeliest finding.Kind, possible finding.Kinds) {
	calls, _ := r.callsAt(stack)
	for _, c := range calls {
		switch effect, _ := c.Leaf(); effect {
		case runtimefn.NewObject:
			possible |= finding.Heap.Set() | finding.Closure.Set()
		case runtimefn.MakeSlice, runtimefn.MakeMap, runtimefn.MakeChan:
			possible |= finding.Heap.Set()
		case runtimefn.Box:
			possible |= finding.Box.Set()
		case runtimefn.GrowSlice, runtimefn.MoveSlice, runtimefn.MapInsert:
			possible |= finding.Growth.Set()
		case runtimefn.Concat, runtimefn.ConvertString:
			possible |= finding.String.Set()
		}
	}
	for kind := range possible.All() {
		return kind, possible
	}
	return finding.Heap, finding.Heap.Set()
}
