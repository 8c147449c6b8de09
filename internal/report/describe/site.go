package describe

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"honnef.co/go/tools/go/ir"

	"github.com/zeroalloc/zeroalloc/internal/allocation/sites"
	"github.com/zeroalloc/zeroalloc/internal/finding"
	"github.com/zeroalloc/zeroalloc/internal/load/runtimefn"
	"github.com/zeroalloc/zeroalloc/internal/load/source"
)

const (
	remedyObject   = "keep the value on the stack or in a field, or take it from an arena.Pool or the frame arena (arena.New)"
	remedyVariable = "copy the value instead of keeping its address, or keep it in a field that is set up once"
	remedyHuge     = "it is too large for the stack: keep it in a field that is set up once, or take it from the frame arena"
	remedyBox      = "use the concrete type or a type parameter, or box a pointer to a value that is made once at set-up"
	remedyClosure  = "make the func value once at set-up, or pass its state as an argument so that it captures nothing"
	remedyString   = "append to a reused []byte, or build the text in the frame arena (arena.Sprintf, arena.Concat, arena.String)"
	remedySlice    = "make it once at set-up and reuse it, or take it from the frame arena (arena.MakeSlice); a constant size of up to 64 KiB can stay on the stack"
	remedyWaive    = "check it by hand, and waive it with //hot:allow unknown -- reason"
	remedyContract = "mark the interface method, func type or field //hot:frame, which checks every implementation where it is supplied"
)

// A wording is a site in words. The effect completes a sentence that starts with the expression.
type wording struct{ expr, effect, remedy string }

// byEffect is what can be said of a call into the runtime without its source.
var byEffect = map[runtimefn.Effect]wording{
	runtimefn.NewObject:     {"a value", "moves to the heap", remedyVariable},
	runtimefn.Box:           {"a conversion", "is boxed into an interface", remedyBox},
	runtimefn.MakeSlice:     {"make", "allocates a slice", remedySlice},
	runtimefn.GrowSlice:     {"append", "may grow the slice", "reserve the capacity at set-up and check it first (if len(s) < cap(s)), or grow it in the frame arena (arena.Push)"},
	runtimefn.MoveSlice:     {"a slice", "moves from the stack to the heap", "fill a buffer that the caller passes in, or take it from the frame arena (arena.MakeSlice)"},
	runtimefn.MakeMap:       {"make", "allocates a map", "make it once at set-up, and empty it with clear"},
	runtimefn.MapInsert:     {"an assignment", "may grow the map", "use an arena.Map, or index a slice or an arena.Table; if the set of keys settles, mark the root //hot:frame steady"},
	runtimefn.MakeChan:      {"make", "allocates a channel", "make it once at set-up, or use an arena.Ring within one goroutine"},
	runtimefn.Concat:        {"a string operation", "allocates a string", remedyString},
	runtimefn.ConvertString: {"a string operation", "allocates a string", remedyString},
	runtimefn.Go:            {"go", "allocates a goroutine", "start workers at set-up, as arena.Workers does, and send them values"},
	runtimefn.DeferOnHeap:   {"defer", "allocates, because it is in a loop", "move the body of the loop into a function of its own, or make the call directly"},
	runtimefn.PoolMiss:      {"", "allocates when the pool is empty or has been collected", "use an arena.Pool, which the collector never empties, or mark the root //hot:frame steady"},
	runtimefn.AwaitsTimer:   {"a receive", "allocates on js/wasm while it waits for a timer", "wait between frames, outside the marked function"},
	runtimefn.ResetsTimer:   {"", "starts a goroutine when it fires, if the timer is from time.AfterFunc", "keep a deadline, and compare it with the time in each frame"},
	runtimefn.Allocates:     {"", "allocates in the runtime", "make the call at set-up, and keep its result"},
	runtimefn.RunsGo:        {"", "has the runtime run other Go code, which cannot be followed", remedyWaive},
}

func wordSite(it *sites.Item, s *sites.Site) wording {
	w, ok := byEffect[s.Effect]
	switch {
	case !ok:
		w = wordProblem(it, s)
	case it.Instr != nil:
		w = wordInstruction(it, s, wording{"", w.effect, w.remedy})
	case s.Effect == runtimefn.Box && it.In.Body.Of.IsCgoStub():
		w = wording{"an errno of 256 or more", "is boxed into error", "take only the first result, and have the C function return its error code"}
	case s.Effect == runtimefn.NewObject && it.In.Body.Of.IsWrapper():
		w = wording{"a receiver or argument", w.effect + inParentheses(s.Size), "pass it by pointer, or give the method a pointer receiver"}
	case s.Effect == runtimefn.NewObject:
		w.effect += inParentheses(s.Size)
	case it.Syntax != nil:
		w.expr = ""
	}
	if w.expr == "" && it.Syntax == nil && s.Call.Name != "" {
		w.expr = strings.NewReplacer("(*", "", ")", "").Replace(s.Call.Name)
	}
	w.expr = cmp.Or(w.expr, quote(it))
	return w
}

// quote returns the expression of an item, or "" if it has none.
func quote(it *sites.Item) string {
	if it.Syntax == nil {
		return ""
	}
	return source.Quote(it.Syntax)
}

func wordProblem(it *sites.Item, s *sites.Site) wording {
	what := "function"
	if call, ok := it.Instr.(ir.CallInstruction); ok && call.Common().IsInvoke() {
		what = "implementation"
	}
	const orWholeProgram = "; make it a //hot:frame contract, or run zeroalloc-lint on the whole program"
	switch s.Problem {
	case sites.NoSource:
		return wording{"a call", "is indirect or deferred, and has no source", remedyWaive}
	case sites.Register:
		return wording{"assembly", "calls or jumps through a register", remedyWaive}
	case sites.Unmatched:
		return wording{"a call", "is indirect, and matches nothing in the source", remedyWaive}
	case sites.Unbuilt:
		return wording{"its source", "has a form that the linter cannot read", "upgrade zeroalloc-lint, or " + remedyWaive}
	case sites.NotCompiled:
		return wording{s.Detail, "has no compiled code to check", "mark a function that has a body and a name"}
	case sites.CodeNotFound:
		return wording{"", "calls " + s.Detail + ", whose compiled code was not found", remedyWaive}
	case sites.NotInstantiated:
		return wording{"", "calls " + s.Detail + ", which only an importer instantiates" + orWholeProgram, remedyContract}
	case sites.NoTarget:
		return wording{"", "has no " + what + " in view; check it with the code that supplies one, or make it a //hot:frame contract",
			"check the packages that supply it too, or " + remedyContract}
	case sites.Uncalled:
		return wording{"", "runs whatever " + s.Detail + " supplies, and nothing in view calls that; check it with its callers, or make this a //hot:frame contract",
			"check the packages that call it too, or " + remedyContract}
	case sites.Exported:
		return wording{"", "runs any " + what + " that an importer supplies through " + s.Detail + orWholeProgram, remedyContract}
	case sites.Untraceable:
		if s.Detail != "" {
			return wording{"a value for " + s.Detail, "cannot be traced to where it is made", remedyWaive}
		}
		return wording{"", "calls a func value that cannot be traced to where it is made", remedyWaive}
	case sites.SteadyContract:
		return wording{"", "goes through " + s.Detail + ", which promises only a steady state", "mark this root //hot:frame steady too, or drop steady from the contract"}
	case sites.AnyType:
		return wording{"", "may call that method of any type", remedyWaive}
	}
	return wording{"", "has no body that can be checked", remedyWaive}
}

// wordInstruction improves on the general wording of a site, by the instruction that causes it.
func wordInstruction(it *sites.Item, s *sites.Site, general wording) wording {
	if loop, ok := it.Syntax.(*ast.RangeStmt); ok && s.Kind == finding.Closure && s.Effect == runtimefn.NewObject && !isLoopVariable(it.Instr) {
		return wording{source.Quote(loop), "allocates its loop body, because the iterator is not inlined",
			"call the function that returns the iterator in the range clause itself, so that it inlines, or range over a slice"}
	}
	switch instr := it.Instr.(type) {
	case *ir.Alloc:
		return wordAlloc(it, s, instr)
	case *ir.MakeClosure:
		if instr.Fn.Parent() == nil {
			return wording{"method value " + quote(it), allocates(s.Size), "bind it once at set-up, or use a method expression and pass the receiver"}
		}
		return wording{"", allocates(s.Size), remedyClosure}
	case *ir.MakeInterface, *ir.ChangeType:
		w, boxed := wording{"", "is boxed into " + typeName(instr.(ir.Value).Type()) + inParentheses(s.Size), remedyBox}, *instr.Operands(nil)[0]
		if sites.BoxedOperand(source.Syntax(instr), boxed) != nil {
			return w
		}
		if w.expr = "the " + typeName(boxed.Type()) + " in " + quote(it); isParameter(boxed) {
			w.expr = boxed.Name()
		}
		return w
	case *ir.Convert, *ir.MultiConvert:
		return wording{"", "allocates a copy", "keep one representation (package bytes mirrors strings), or copy into a reused buffer or the frame arena (arena.String)"}
	case *ir.MapUpdate:
		if assign, ok := it.Syntax.(*ast.AssignStmt); ok && len(assign.Lhs) == 1 {
			general.expr = "assignment to " + source.Quote(assign.Lhs[0])
		} else if made := sites.LiteralOf(instr); made != nil {
			general.expr = "an entry of " + source.Quote(made.Source())
		}
	case *ir.Call:
		if s.Effect == runtimefn.NewObject {
			general.effect = "is inlined, and moves a variable to the heap" + inParentheses(s.Size)
		} else if s.Effect == runtimefn.GrowSlice && it.In.Func.Env.Calls("cap") {
			general.remedy = "no check of capacity here proves that it fits: check cap(s)-len(s) for all that it appends, with no lock, call or store in between that may change the slice"
		}
	}
	return general
}

func isParameter(v ir.Value) bool { _, ok := v.(*ir.Parameter); return ok }

func isLoopVariable(instr ir.Instruction) bool {
	alloc, ok := instr.(*ir.Alloc)
	return ok && !strings.HasPrefix(alloc.Comment(), "jump$")
}

func wordAlloc(it *sites.Item, s *sites.Site, alloc *ir.Alloc) wording {
	switch syntax := source.Syntax(alloc).(type) {
	case *ast.CompositeLit:
		if alloc.Comment() == "slicelit" {
			return wording{"", allocates(s.Size), "use an array, or a slice that is made once at set-up, or take it from the frame arena (arena.MakeSlice)"}
		}
		return wording{"", allocates(s.Size), remedyObject}
	case *ast.CallExpr:
		switch alloc.Comment() {
		case "varargs":
			return wording{"the argument list of " + source.Quote(syntax.Fun), allocates(s.Size), "the callee keeps or hands on its variadic slice: pass a slice that is made once at set-up"}
		case "makeslice":
			return wording{"", allocates(s.Size), remedySlice}
		}
		return wording{"", allocates(s.Size), remedyObject}
	}
	w := wording{"", "moves to the heap", remedyVariable}
	if token.IsIdentifier(alloc.Comment()) {
		w.expr = alloc.Comment()
	}
	if s.Size > sites.MaxStackVariable {
		w.remedy = remedyHuge
	} else if s.Kind == finding.Closure {
		w.effect, w.remedy = w.effect+", because a func literal captures it", remedyClosure
	}
	w.effect += inParentheses(s.Size)
	return w
}

func typeName(t types.Type) string {
	return strings.ReplaceAll(types.TypeString(t, (*types.Package).Name), "interface{}", "any")
}

func allocates(size int64) string {
	if size <= 0 {
		return "allocates"
	}
	return "allocates " + bytes(size)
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
