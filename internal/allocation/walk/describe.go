package walk

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/load/machine"
	"github.com/zeroalloc/zeroalloc/internal/load/runtimefn"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
	"github.com/zeroalloc/zeroalloc/internal/load/typeid"
)

const (
	remedyObject   = "keep the value on the stack or in a field, or take it from an arena.Pool or the frame arena (arena.New)"
	remedyVariable = "copy the value instead of keeping its address, or keep it in a field that lasts"
	remedyHuge     = "it is too large for the stack: keep it in a field that lasts, or take it from the frame arena"
	remedyBox      = "use the concrete type or a type parameter, or put a pointer to lasting memory in the interface"
	remedyClosure  = "make the func value once at set-up, or pass its state as an argument so that it captures nothing"
	remedyString   = "append to a reused []byte, or build the text in the frame arena (arena.Concat, arena.FormatInt, arena.String)"
)

// maxStackVariable is the size above which the compiler puts a declared variable on the heap.
const maxStackVariable = 128 << 10

// generalSite returns what can be said of a call into the runtime without its source.
func generalSite(effect runtimefn.Effect) *site {
	switch effect {
	case runtimefn.Box:
		return &site{kind: finding.Box, expr: "a conversion", effect: "is boxed into an interface", remedy: remedyBox}
	case runtimefn.MakeSlice:
		return &site{kind: finding.Heap, expr: "make", effect: "allocates a slice",
			remedy: "make it once at set-up and reuse it, or take it from the frame arena (arena.MakeSlice); a constant size of up to 64 KiB can stay on the stack"}
	case runtimefn.GrowSlice:
		return &site{kind: finding.Growth, expr: "append", effect: "may grow the slice",
			remedy: "reserve the capacity at set-up and check it first (if len(s) < cap(s)), or grow it in the frame arena (arena.Push)"}
	case runtimefn.MoveSlice:
		return &site{kind: finding.Heap, expr: "a slice", effect: "moves from the stack to the heap",
			remedy: "fill a buffer that the caller passes in, or take it from the frame arena (arena.MakeSlice)"}
	case runtimefn.MakeMap:
		return &site{kind: finding.Heap, expr: "make", effect: "allocates a map", remedy: "make it once at set-up, and empty it with clear"}
	case runtimefn.MapInsert:
		return &site{kind: finding.Growth, expr: "an assignment", effect: "may grow the map",
			remedy: "index a slice or an arena.Table instead; if the set of keys settles, mark the root //hot:frame steady"}
	case runtimefn.MakeChan:
		return &site{kind: finding.Heap, expr: "make", effect: "allocates a channel", remedy: "make it once at set-up, or use an arena.Ring within one goroutine"}
	case runtimefn.Concat, runtimefn.ConvertString:
		return &site{kind: finding.String, expr: "a string operation", effect: "allocates a string", remedy: remedyString}
	case runtimefn.Go:
		return &site{kind: finding.Closure, expr: "go", effect: "allocates a goroutine", remedy: "start workers at set-up, and send them values over a channel"}
	case runtimefn.DeferOnHeap:
		return &site{kind: finding.Closure, expr: "defer", effect: "allocates, because it is in a loop",
			remedy: "move the body of the loop into a function of its own, or make the call directly"}
	case runtimefn.PoolMiss:
		return &site{kind: finding.Growth, effect: "allocates when the pool is empty or has been collected",
			remedy: "use an arena.Pool, which the collector never empties, or mark the root //hot:frame steady"}
	case runtimefn.AwaitsTimer:
		return &site{kind: finding.Heap, expr: "a receive", effect: "allocates on js/wasm while it waits for a timer", remedy: "wait between frames, outside the marked function"}
	case runtimefn.ResetsTimer:
		return &site{kind: finding.Closure, effect: "starts a goroutine when it fires, if the timer is from time.AfterFunc", remedy: "keep a deadline, and compare it with the time in each frame"}
	case runtimefn.Allocates:
		return &site{kind: finding.Heap, effect: "allocates in the runtime", remedy: "make the call at set-up, and keep its result"}
	case runtimefn.RunsGo:
		return unknownSite("", "has the runtime run other Go code, which cannot be followed", remedyWaive)
	case runtimefn.NewObject:
		return &site{kind: finding.Heap, expr: "a value", effect: "moves to the heap", remedy: remedyVariable}
	}
	return unknownSite("", "has no body that can be checked", remedyWaive)
}

// describeBare fills in an item for a call into the runtime that matches no instruction.
func (w *Walker) describeBare(it *item, c machine.Call, effect runtimefn.Effect) {
	if effect == runtimefn.RunsC {
		it.edges = edgesTo(w.prog.Code.CgoExports(), nil)
		for _, e := range it.edges {
			e.dynamic = true
		}
		return
	}
	it.site = generalSite(effect)
	if it.site.expr == "" {
		it.site.expr = strings.NewReplacer("(*", "", ")", "").Replace(c.Name)
	}
	if effect == runtimefn.PoolMiss {
		it.siteClass = finding.Amortized
	}
	if effect == runtimefn.NewObject {
		it.site.size = c.TypeSize
		it.site.effect += inParentheses(c.TypeSize)
		if it.in.frame.Of.IsWrapper() {
			it.site.expr, it.site.remedy = "a receiver or argument", "pass it by pointer, or give the method a pointer receiver"
		}
	}
}

// describe fills in an item whose instruction is the likeliest cause of a call into the runtime.
func (x *expansion) describe(it *item, c machine.Call, effect runtimefn.Effect) {
	x.describeBare(it, c, effect)
	if it.site == nil {
		return
	}
	s := it.site
	s.expr = ""
	general := func(effect runtimefn.Effect) {
		*s = *generalSite(effect)
		s.expr = ""
	}
	sized := func(kind finding.Kind, size int64, effect, remedy string) {
		if size < 0 {
			size = c.TypeSize
		}
		*s = site{kind: kind, expr: s.expr, effect: effect + inParentheses(size), size: size, remedy: remedy}
		if effect == "allocates" && size > 0 {
			s.effect = "allocates " + bytes(size)
		}
	}
	switch instr := it.instr.(type) {
	case *ir.Alloc:
		x.describeAlloc(it, instr, sized)
	case *ir.MakeClosure:
		x.describeClosure(it, instr, sized)
	case *ir.MakeInterface:
		x.describeBox(it, instr.X, instr.Type(), sized)
	case *ir.ChangeType:
		x.describeBox(it, instr.X, instr.Type(), sized)
	case *ir.MakeSlice:
		general(runtimefn.MakeSlice)
	case *ir.MakeMap:
		general(runtimefn.MakeMap)
	case *ir.Go:
		general(runtimefn.Go)
	case *ir.Defer:
		general(runtimefn.DeferOnHeap)
	case *ir.Convert, *ir.MultiConvert:
		*s = site{kind: finding.String, effect: "allocates a copy",
			remedy: "keep one representation (package bytes mirrors strings), or copy into a reused buffer or the frame arena (arena.String)"}
	case *ir.MapUpdate:
		if assign, ok := it.syntax.(*ast.AssignStmt); ok && len(assign.Lhs) == 1 {
			s.expr = "assignment to " + source.Quote(assign.Lhs[0])
		} else if made, ok := instr.Map.(*ir.MakeMap); ok && isEntryOf(instr, made) {
			s.expr = "an entry of " + source.Quote(made.Source())
		}
	case *ir.Call:
		if loop, ok := it.syntax.(*ast.RangeStmt); ok && effect == runtimefn.NewObject {
			describeLoop(it, loop)
		} else if effect == runtimefn.NewObject {
			sized(finding.Heap, -1, "is inlined, and moves a variable to the heap", remedyVariable)
		} else if effect == runtimefn.GrowSlice && x.env.Calls("cap") {
			s.remedy = "no check of capacity here proves that it fits: check cap(s)-len(s) for all that it appends, with no lock, call or store in between that may change the slice"
		}
	}
}

type sizer func(kind finding.Kind, size int64, effect, remedy string)

func (x *expansion) describeAlloc(it *item, alloc *ir.Alloc, sized sizer) {
	size := x.sizeOf(typeid.Deref(alloc.Type()))
	switch syntax := it.syntax.(type) {
	case *ast.CompositeLit:
		remedy := remedyObject
		if alloc.Comment() == "slicelit" {
			remedy = "use an array, or a slice that is made once at set-up, or take it from the frame arena (arena.MakeSlice)"
		} else if syntax.Type != nil {
			it.site.expr = "&" + source.Quote(syntax)
			it.syntax = &ast.UnaryExpr{OpPos: syntax.Pos() - 1, Op: token.AND, X: syntax}
		}
		sized(finding.Heap, size, "allocates", remedy)
	case *ast.CallExpr:
		switch alloc.Comment() {
		case "varargs":
			it.site.expr = "the argument list of " + source.Quote(syntax.Fun)
			sized(finding.Heap, size, "allocates", "the callee keeps or hands on its variadic slice: pass a slice that is made once at set-up")
		case "makeslice":
			sized(finding.Heap, size, "allocates", generalSite(runtimefn.MakeSlice).remedy)
		default:
			sized(finding.Heap, size, "allocates", remedyObject)
		}
	case *ast.RangeStmt:
		if strings.HasPrefix(alloc.Comment(), "jump$") {
			describeLoop(it, syntax)
			return
		}
		describeVariable(it, alloc, size, sized)
	default:
		describeVariable(it, alloc, size, sized)
	}
}

func describeVariable(it *item, alloc *ir.Alloc, size int64, sized sizer) {
	if name := alloc.Comment(); token.IsIdentifier(name) {
		it.site.expr = name
	}
	isClosure := func(instr ir.Instruction) bool { _, ok := instr.(*ir.MakeClosure); return ok }
	switch uses := *alloc.Referrers(); {
	case size > maxStackVariable:
		sized(finding.Heap, size, "moves to the heap", remedyHuge)
	case slices.ContainsFunc(uses, isClosure) && !isAddressTaken(alloc):
		sized(finding.Closure, size, "moves to the heap, because a func literal captures it", remedyClosure)
	default:
		sized(finding.Heap, size, "moves to the heap", remedyVariable)
	}
}

// isAddressTaken reports whether an address is used for more than loads, stores and captures.
func isAddressTaken(addr ir.Value) bool {
	return slices.ContainsFunc(*addr.Referrers(), func(instr ir.Instruction) bool {
		switch instr := instr.(type) {
		case *ir.Load:
			return false
		case *ir.MakeClosure:
			return source.IsWrapper(instr.Fn.(*ir.Function))
		case *ir.Store:
			return instr.Val == addr
		case *ir.FieldAddr, *ir.IndexAddr:
			return isAddressTaken(instr.(ir.Value))
		}
		return true
	})
}

func describeLoop(it *item, loop *ast.RangeStmt) {
	*it.site = site{kind: finding.Closure, expr: source.Quote(loop), effect: "allocates its loop body, because the iterator is not inlined",
		remedy: "call the function that returns the iterator in the range clause itself, so that it inlines, or range over a slice"}
}

func (x *expansion) describeClosure(it *item, closure *ir.MakeClosure, sized sizer) {
	if loop, ok := it.syntax.(*ast.RangeStmt); ok && closure.Fn.Parent() != nil {
		describeLoop(it, loop)
	} else if closure.Fn.Parent() == nil {
		it.syntax = selectorOf(it.syntax, x.env.Fn)
		it.site.expr = "method value " + source.Quote(it.syntax)
		sized(finding.Closure, -1, "allocates", "bind it once at set-up, or use a method expression and pass the receiver")
	} else {
		sized(finding.Closure, -1, "allocates", remedyClosure)
	}
}

// selectorOf returns x.M for the M in it. Anything else is returned as it is.
func selectorOf(name ast.Node, within *ir.Function) ast.Node {
	if within.Source() != nil {
		for n := range ast.Preorder(within.Source()) {
			if selector, ok := n.(*ast.SelectorExpr); ok && selector.Sel == name {
				return selector
			}
		}
	}
	return name
}

func (x *expansion) describeBox(it *item, v ir.Value, to types.Type, sized sizer) {
	if operand := boxedOperand(it.syntax, v); operand != nil {
		it.syntax = operand
	} else if p, ok := v.(*ir.Parameter); ok {
		it.site.expr = p.Name()
	} else {
		it.site.expr = "the " + typeName(v.Type()) + " in " + source.Quote(it.syntax)
	}
	sized(finding.Box, x.sizeOf(v.Type()), "is boxed into "+typeName(to), remedyBox)
}

// boxedOperand returns the expression within a statement or call that gives v, or nil.
func boxedOperand(within ast.Node, v ir.Value) ast.Node {
	if own := v.Source(); own != nil && within.Pos() <= own.Pos() && own.End() <= within.End() {
		if _, isExpr := own.(ast.Expr); isExpr {
			return own
		}
	}
	switch within := within.(type) {
	case *ast.AssignStmt:
		if len(within.Rhs) == 1 && len(within.Lhs) == 1 {
			return within.Rhs[0]
		}
	case *ast.ReturnStmt:
		if len(within.Results) == 1 {
			return within.Results[0]
		}
	case *ast.CallExpr:
	case ast.Expr:
		return within
	}
	return nil
}

func typeName(t types.Type) string {
	return strings.ReplaceAll(types.TypeString(t, (*types.Package).Name), "interface{}", "any")
}

func inParentheses(size int64) string {
	if size <= 0 {
		return ""
	}
	return " (" + bytes(size) + ")"
}

func bytes(n int64) string {
	if n >= 16<<10 && n%1024 == 0 {
		return fmt.Sprintf("%d KiB", n>>10)
	}
	return fmt.Sprintf("%d B", n)
}
